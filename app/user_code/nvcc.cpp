#include "user_code/nvcc.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <format>
#include <fstream>
#include <mutex>

#include "cards/chosen_card.hpp"
#include "embedded/embedded.hpp"
#include "io/files.hpp"
#include "process/child_process.hpp"

namespace warplens {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

namespace {

void write_headers(const fs::path& folder) {
  for (const std::string_view name : embedded_files_in("")) {
    const bool is_header = name.ends_with(".hpp") || name.ends_with(".cuh") ||
                           name.find("/include/") != std::string_view::npos;
    if (!is_header) continue;
    fs::create_directories((folder / name).parent_path());
    if (!(std::ofstream(folder / name) << embedded_file(name) << std::flush))
      throw Error(std::format("cannot write to {}: {}", folder.string(), std::strerror(errno)));
  }
}

}  // namespace

const fs::path& build_folder() {
  static const TemporaryFolder folder;
  static std::once_flag has_headers;
  std::call_once(has_headers, write_headers, folder.path());
  return folder.path();
}

std::string plain_name(std::string name) {
  std::ranges::replace_if(
      name,
      [](unsigned char letter) {
        return letter >= 128 || (std::isalnum(letter) == 0 && letter != '.' && letter != '-');
      },
      '_');
  return name;
}

Strings nvcc_with(const Strings& arguments, const Strings& flags) {
  const char* chosen = std::getenv("WARPLENS_NVCC");
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  Strings words{programs / WARPLENS_NVCC, "-ccbin", programs / WARPLENS_HOST_COMPILER};
  if (chosen != nullptr) words = {chosen};
  words.insert(words.end(), arguments.begin(), arguments.end());
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

Strings device_code_flags(int ptx_capability, int capability) {
  Strings words{"--threads=2", "-lineinfo", "-no-compress"};
  const auto generate = [&](int from, std::string_view form, int to) {
    words.push_back(std::format("-gencode=arch=compute_{},code={}_{}", from, form, to));
  };
  generate(ptx_capability, "compute", ptx_capability);
  if (capability != 0) {
    generate(capability, "sm", capability);
  } else {
    const int simulated = cards::chosen_card().limits.compute_capability;
    generate(ptx_capability, "sm", std::max(simulated, ptx_capability));
  }
  return words;
}

Strings debug_ptx_flags(int ptx_capability) {
  return {"-G", "-ptx", std::format("-arch=compute_{}", ptx_capability)};
}

CompilerRun run_compiler(const Strings& words, const fs::path& folder, const CancelToken& cancel) {
  constexpr std::chrono::minutes longest_compilation{3};
  const Descriptor log = create_log(folder / "log");
  ChildProcess compiler({.program = words[0],
                         .words = words,
                         .environment = {"LC_ALL=C", "TMPDIR=" + folder.string()},
                         .leads_group = true},
                        {.output = log.number(), .errors = log.number()});
  const Clock::time_point deadline = Clock::now() + longest_compilation;
  while (!compiler.wait_for(std::chrono::milliseconds(10))) {
    cancel.throw_if_cancelled();
    if (Clock::now() > deadline) {
      throw Error(std::format("the compiler had not finished after {} minutes",
                              longest_compilation.count()));
    }
  }
  return {compiler.wait().succeeded(), read_file(folder / "log")};
}

}  // namespace warplens
