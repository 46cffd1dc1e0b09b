// Builds a user's CUDA file into a library that a worker can load.
#pragma once

#include <filesystem>

#include "engine/cancel_token.hpp"
#include "user_code/adapter.hpp"

namespace warplens {

/// From what nvcc and its host compiler print about the file at `compiled`.
std::vector<Diagnostic> read_diagnostics(std::string_view output, const std::string& compiled);

struct Compilation {
  std::shared_ptr<const UserCode> code;  ///< Null if there was an error.
  std::vector<Diagnostic> diagnostics;
};

/// The compute capability for which a device wants machine code, as 90 for 9.0. It is zero for one
/// that runs PTX: the simulator, a host that is not connected yet, or a card newer than nvcc.
int target_capability(Device device);

/// A user's text, which stands for that of a file.
struct UserSource {
  std::filesystem::path file;  ///< Its folder is searched for headers.
  std::string text;
  std::string operation = {};  ///< As UserCode::operation.
  /// Further .cu files in its folder, which are compiled apart and linked with it.
  std::vector<std::filesystem::path> helpers = {};
};

/// It gets PTX for the simulator and any card, and machine code for `capability`. If that is zero,
/// the machine code is for the simulator's card, and gives the number of registers. Throws Error if
/// the compiler cannot be run or does not end.
Compilation compile_user_code(const UserSource& user_source, const Adapter& adapter, int capability,
                              const CancelToken& cancel);

}  // namespace warplens
