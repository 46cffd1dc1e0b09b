#include "classroom/scene_code.hpp"

#include <format>
#include <map>

#include "classroom/sample_code.hpp"
#include "worker/user_version.hpp"

namespace warplens {
namespace {

namespace fs = std::filesystem;

/// Each file, with the first field that names it.
struct FoundCode {
  std::map<NamedCode, const Field*> to_build;
  std::set<fs::path> of_exercises;  ///< These are built only when they are needed.
};

// NOLINTNEXTLINE(misc-no-recursion): the TOML parser limits the depth.
void find_code(const Field& field, const fs::path& folder, FoundCode& found, MistakeLog& log) {
  if (field.is_list()) {
    for (const Field& item : field.list()) find_code(item, folder, found, log);
  }
  if (!field.is_table()) return;
  const auto locate = [&](const std::string& file, const Field& name) {
    return name.blame([&] { return locate_code(file, folder); });
  };
  if (field.name() == "exercise") {
    for (const char* key : {"file", "solution"}) {
      if (const Field* name = field.find(key))
        log.attempt([&] { found.of_exercises.insert(locate(name->text(), *name)); });
    }
  }
  const Field* operation = field.find("op");
  if (operation == nullptr) {
    for (const Field& member : field.members()) find_code(member, folder, found, log);
    return;
  }
  log.attempt([&] {
    if (is_cuda_file(operation->text()))
      found.to_build.try_emplace({locate(operation->text(), *operation), ""}, operation);
    const Field* kernel = field.find("kernel");
    if (const auto file = kernel == nullptr ? std::nullopt : file_in_version_name(kernel->text()))
      found.to_build.try_emplace({locate(*file, *kernel), name_in_catalogue(operation->text())},
                                 kernel);
  });
}

/// A sample's text never changes.
bool is_built_sample(const NamedCode& code) {
  return is_sample_code(code.file) && code.operation.empty() &&
         std::ranges::any_of(all_operations(), [&](const Operation* operation) {
           const auto& built = versions_of(operation->name)[0].user_code;
           return built && built->path == code.file;
         });
}

std::string list_of_files(const std::set<fs::path>& files) {
  std::string list;
  for (const fs::path& file : files) list += (list.empty() ? "" : ", ") + file.string();
  return list;
}

}  // namespace

NeedsConsent::NeedsConsent(const std::string& scene, std::set<fs::path> wanted)
    : Error(std::format("{} runs code that is not a part of Warplens: {}. That code would have all "
                        "of your rights. If you trust it, add --allow-code",
                        scene, list_of_files(wanted))),
      files(std::move(wanted)) {}

std::set<NamedCode> build_named_code(const Field& whole, const fs::path& scene,
                                     const CodeConsent& consent, MistakeLog& log) {
  FoundCode found;
  find_code(whole, scene.parent_path(), found, log);
  std::set<fs::path> wanted = found.of_exercises;
  for (const auto& [code, field] : found.to_build) wanted.insert(code.file);
  std::erase_if(wanted, [&](const fs::path& file) {
    return consent.allows_all || consent.allowed_files.contains(file) || is_sample_code(file);
  });
  if (!wanted.empty()) throw NeedsConsent(scene, wanted);

  std::set<NamedCode> built;
  // Filters come first, since another file may be a version of one.
  for (const bool wants_filters : {true, false}) {
    for (const auto& named : found.to_build) {
      const NamedCode& code = named.first;
      if (code.operation.empty() != wants_filters) continue;
      log.attempt([&] { named.second->blame([&] { build_code(code, consent.capability); }); });
      if (!is_sample_code(code.file)) built.insert(code);
    }
  }
  return built;
}

void build_code(const NamedCode& code, int capability) {
  if (is_built_sample(code)) return;
  const BuiltFile file = add_user_file(code.file, code.operation, capability);
  if (const auto error = std::ranges::find_if(file.diagnostics, &Diagnostic::is_error);
      error != file.diagnostics.end())
    throw Error(describe_diagnostic(code.file, *error));
}

std::string name_in_catalogue(const std::string& written) {
  if (!file_in_version_name(written)) return written;
  return fs::path(written.substr(written.starts_with(sample_prefix) ? sample_prefix.size() : 0))
      .filename();
}

}  // namespace warplens
