// Builds a user's CUDA file into a library that a worker can load.
#pragma once

#include <filesystem>

#include "core/catalogue.hpp"
#include "core/errors.hpp"
#include "engine/cancel_token.hpp"

namespace warplens {

struct Diagnostic {
  int line = 0;  ///< In the user's file; zero where it is of none.
  bool is_error = false;
  std::string message;

  bool operator==(const Diagnostic&) const = default;
};

/// From what nvcc and its host compiler print about the file at `compiled`.
std::vector<Diagnostic> read_diagnostics(std::string_view output, const std::string& compiled);

struct Compilation {
  std::shared_ptr<const OwnKernel> kernel;  ///< Null if there was an error.
  std::vector<Diagnostic> diagnostics;
};

/// Compiles `text` as if it were `file`, whose folder is searched for headers. It gets PTX for the
/// simulator and any card, and machine code for `device` if that is a GPU. With a problem set, it
/// is built as the course's homework. Throws Error if the compiler cannot be run or does not end.
Compilation compile_kernel(const std::filesystem::path& file, std::string text, Device device,
                           const std::string& problem_set, const CancelToken& cancel);

}  // namespace warplens
