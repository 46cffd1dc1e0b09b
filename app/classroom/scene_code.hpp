// The users' CUDA files that a scene or a lesson names. None is built or run without consent.
#pragma once

#include <filesystem>
#include <set>

#include "toml/field.hpp"

namespace warplens {

struct NamedCode {
  std::filesystem::path file;
  std::string operation;  ///< As UserCode::operation.

  auto operator<=>(const NamedCode&) const = default;
};

struct CodeConsent {
  bool allows_all = false;
  std::set<std::filesystem::path> allowed_files = {};
  int capability = 0;  ///< To build for.
};

/// Its message names the files, and the flag that allows them.
struct NeedsConsent : Error {
  NeedsConsent(const std::string& scene, std::set<std::filesystem::path> wanted);

  std::set<std::filesystem::path> files;
};

/// Builds each file that the scene or lesson names into the catalogue, and returns those that are
/// no samples. Throws NeedsConsent before it has read any of them.
std::set<NamedCode> build_named_code(const Field& whole, const std::filesystem::path& scene,
                                     const CodeConsent& consent, MistakeLog& log);

/// One file. Throws an Error with the compiler's first complaint.
void build_code(const NamedCode& code, int capability);

/// A step's `op` or `kernel` as the catalogue knows it: without a file's folder.
std::string name_in_catalogue(const std::string& written);

}  // namespace warplens
