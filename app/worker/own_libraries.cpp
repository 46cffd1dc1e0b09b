#include "worker/own_libraries.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <format>
#include <map>
#include <optional>
#include <utility>

#include "core/errors.hpp"
#include "homework/course_calls.hpp"
#include "io/files.hpp"

namespace warplens {
namespace {

// It is never unloaded, since the CUDA runtime and the engine may hold on to its functions.
Version open_library(const OwnKernel& kernel) {
  void* library = nullptr;
  std::vector<Version> versions = intercept_registrations([&] {
    library = dlopen(kernel.library.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library != nullptr) return;
    const std::string_view why = dlerror();
    throw Error(std::format("it does not load: {}", why.substr(why.find(": ") + 2)));
  });
  if (!kernel.problem_set.empty())
    versions = {homework::version_of_solution(homework::find_problem_set(kernel.problem_set),
                                              library, kernel.library)};
  if (versions.size() != 1) {
    throw Error(
        std::format("it must define one Registration, as every version does at its end, and has {}",
                    versions.size()));
  }
  Version& version = versions[0];
  version.name = kernel.name;
  version.file = kernel.file;
  version.kind = Version::Kind::cuda;
  version.rung = version.library_slack = 0;
  version.own = std::make_shared<const OwnKernel>(kernel);
  find_operation(version.operation);
  for (const std::string& stage : version.stage_choices) find_operation(stage);
  if (const BlockSizes& sizes = version.block_sizes;
      sizes.multiple_of < 1 || (sizes.largest > 0 && !version.allows_block_size(sizes.preferred))) {
    throw Error("its block_sizes do not allow the size that they prefer");
  }
  return version;
}

}  // namespace

const Version& load_own_kernel(const OwnKernel& kernel) {
  static std::map<std::string, Version> loaded;
  if (!loaded.contains(kernel.library)) {
    OwnKernel here = kernel;
    std::optional<TemporaryFolder> folder;
    if (!kernel.library_bytes.empty()) {
      here.library = folder.emplace() / "kernel.so";
      write_file_atomically(here.library, std::exchange(here.library_bytes, {}));
    }
    loaded.emplace(kernel.library, open_library(here));
  }
  return add_own_version(loaded.at(kernel.library));
}

}  // namespace warplens
