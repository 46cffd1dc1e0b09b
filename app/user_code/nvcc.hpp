// Running nvcc, for users' kernels and for their whole programs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/cancel_token.hpp"

namespace warplens {

/// The simulator runs PTX for this compute capability, and so does every card that CUDA supports.
inline constexpr int oldest_capability = 75;

/// Holds the headers that users' code may include, at their paths in the project, and a folder for
/// each build, until the program ends. Throws Error.
const std::filesystem::path& build_folder();

/// nvcc hands its arguments to a shell, so no letter of the user's choosing may be among them.
std::string plain_name(std::string name);

/// The words of a command, from nvcc's own path on.
std::vector<std::string> nvcc_with(const std::vector<std::string>& arguments,
                                   const std::vector<std::string>& flags);

/// For PTX that the simulator can read, and machine code for `capability`. If that is zero, the
/// machine code is for the simulator's card, and gives the number of registers.
std::vector<std::string> device_code_flags(int ptx_capability, int capability);

/// For PTX alone, with debugging information and without optimisation.
std::vector<std::string> debug_ptx_flags(int ptx_capability);

struct CompilerRun {
  bool succeeded = false;
  std::string output;
};

/// `folder` takes its temporary files. Throws Error if it cannot be run or does not end.
CompilerRun run_compiler(const std::vector<std::string>& words, const std::filesystem::path& folder,
                         const CancelToken& cancel);

}  // namespace warplens
