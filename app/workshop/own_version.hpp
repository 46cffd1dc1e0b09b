#pragma once

#include "homework/problem_sets.hpp"
#include "workshop/compiler.hpp"

namespace warplens {

struct BuiltVersion {
  std::optional<Version> version;  ///< Unless there is an error among the diagnostics.
  std::vector<Diagnostic> diagnostics;
};

/// Compiles a user's file, and has a worker say what it registers. None of its code runs in this
/// process, and the version is not yet in the catalogue. It is homework if `set` says so, or if it
/// names an entry point of the course. Throws only Cancelled.
BuiltVersion build_own_version(const std::filesystem::path& file, std::string text, Device device,
                               const CancelToken& cancel = {},
                               const homework::ProblemSet* set = nullptr);

/// Whether `--kernel` or a file to open names such a file.
bool is_own_kernel(const std::filesystem::path& name);

}  // namespace warplens
