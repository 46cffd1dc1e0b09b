#include "user_code/debug_builds.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "embedded/embedded.hpp"
#include "io/files.hpp"
#include "simulator/wording.hpp"
#include "user_code/nvcc.hpp"

namespace warplens {
namespace {

namespace fs = std::filesystem;

fs::path flags_file_of(const UserCode& code) {
  return fs::path(code.library).replace_filename("debug-flags");
}

std::string compile_for_debugger(const fs::path& source, const std::vector<std::string>& flags,
                                 const CancelToken& cancel) {
  const fs::path ptx = fs::path(source).replace_extension(".ptx");
  if (exists(ptx)) return ptx;
  const TemporaryFolder folder;
  const CompilerRun run =
      run_compiler(nvcc_with({source, "-o", folder / "ptx"}, flags), folder.path(), cancel);
  if (!run.succeeded) {
    throw Error(std::format("{} does not compile with debugging information: {}",
                            source.filename().string(), run.output.substr(0, 500)));
  }
  fs::rename(folder / "ptx", ptx);
  return ptx;
}

fs::path written_out(const std::string& name, std::string_view text) {
  const fs::path file = build_folder() / name;
  fs::create_directories(file.parent_path());
  if (!exists(file)) write_file_atomically(file, text);
  return file;
}

/// Empty if the launch is of none of our files.
fs::path shipped_source_of(const sim::LaunchCounts& launch) {
  if (const std::string name = "kernels/" + sim::short_path(launch.unit); is_embedded(name))
    return written_out(name, embedded_file(name));
  const std::string name = sim::short_path(launch.file);
  if (!name.starts_with("gallery/") || !is_embedded(name)) return {};
  // As cmake/PlainFiles.cmake wraps it.
  std::string space = "gallery_" + fs::path(name).stem().string();
  std::ranges::replace(space, '-', '_');
  written_out(name, embedded_file(name));
  return written_out(space + ".cu", std::format("#include \"core/plain_entry.hpp\"\n"
                                                "namespace {} {{\n#include \"{}\"\n}}\n",
                                                space, name));
}

}  // namespace

void keep_debug_flags(const UserCode& code, std::vector<std::string> flags, int ptx_capability) {
  std::ranges::copy(debug_ptx_flags(ptx_capability), std::back_inserter(flags));
  std::string words;
  for (const std::string& flag : flags) words += flag + '\0';
  words.pop_back();
  write_file_atomically(flags_file_of(code), words);
}

std::vector<std::string> debug_ptx_for(const Version& version, const sim::LaunchCounts& launch,
                                       const CancelToken& cancel) {
  if (const fs::path source = shipped_source_of(launch); !source.empty()) {
    std::vector<std::string> flags = debug_ptx_flags(oldest_capability);
    flags.insert(flags.end(), {"-std=c++20", "-I", build_folder() / "kernels"});
    return {compile_for_debugger(source, flags, cancel)};
  }
  if (!version.user_code)
    throw Error(std::format("the source of {} is not at hand", launch.kernel));
  const fs::path flags_file = flags_file_of(*version.user_code);
  const std::string words = read_file(flags_file);
  std::vector<std::string> flags;
  for (const auto flag : words | std::views::split('\0'))
    flags.emplace_back(flag.begin(), flag.end());
  std::vector<std::string> files;
  for (const fs::path& source :
       std::vector<fs::path>(fs::directory_iterator(flags_file.parent_path() / "own"), {})) {
    if (source.extension() == ".cu") files.push_back(compile_for_debugger(source, flags, cancel));
  }
  return files;
}

SourceText source_of_version(const Version& version, const std::string& path) {
  if (version.user_code && sim::short_path(path) == version.user_code->file)
    return {version.user_code->name, version.user_code->text};
  std::error_code missing;
  return {sim::shown_path(path), fs::is_regular_file(path, missing) ? read_file(path) : ""};
}

}  // namespace warplens
