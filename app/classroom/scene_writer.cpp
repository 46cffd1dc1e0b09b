#include <algorithm>
#include <format>
#include <functional>

#include "classroom/scene_reader.hpp"
#include "core/convert.hpp"
#include "io/files.hpp"
#include "io/image_files.hpp"

namespace warplens {
namespace {

namespace fs = std::filesystem;

/// Relative where the file lies in the scene's folder or below, so that the two can move together.
std::string name_in_scene(const std::string& image, const fs::path& scene_file) {
  if (is_sample_code(image))
    return std::string(sample_prefix) + fs::path(image).filename().string();
  if (image.starts_with(sample_prefix)) return image;
  // Only the folders are resolved: an image that is a link keeps its own name.
  const auto folder_of = [](const fs::path& file) {
    return fs::weakly_canonical(fs::absolute(file).parent_path());
  };
  const fs::path whole = folder_of(image) / fs::path(image).filename();
  const fs::path relative = whole.lexically_relative(folder_of(scene_file));
  if (*relative.begin() == "..") return whole;
  return relative.string().starts_with(sample_prefix) ? "." / relative : relative;
}

/// The name follows the pixels, so that another scene's image is never replaced by a different one.
std::string save_beside(const fs::path& scene_file, const std::string& parameter,
                        const Image& given) {
  const Image image = convert(given, Format::rgba8);
  const auto pixels = image.view<const uchar4>();
  std::string bytes = std::to_string(pixels.width);
  for (int y = 0; y < pixels.height; ++y)
    bytes.append(reinterpret_cast<const char*>(pixels.row(y)), sizeof(uchar4) * pixels.width);
  const fs::path file = scene_file.parent_path() /
                        std::format("{}-{}-{:08x}.png", scene_file.stem().string(), parameter,
                                    std::hash<std::string>()(bytes) & UINT32_MAX);
  save_image(file, image);
  return name_in_scene(fs::absolute(file), scene_file);
}

/// A plain kernel's parameter may have the name of one of the step's own keys, or any letters.
std::string key_for(const std::string& parameter) {
  if (parameter == "op" || parameter == "kernel" || parameter == "block" || parameter == "set")
    return "set." + parameter;
  const bool is_bare = std::ranges::all_of(
      parameter, [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
  return is_bare ? parameter : quoted_for_toml(parameter);
}

std::string write_step(const Step& step, const fs::path& file) {
  const Operation& operation = find_operation(step.operation);
  std::string written_operation = step.operation;
  std::string written_version = step.version;
  const auto& own_file = versions_of(step.operation)[0].user_code;
  if (own_file) written_operation = name_in_scene(own_file->path, file);
  if (step.version != best_version) {
    if (const auto& code = find_version(step.operation, step.version).user_code;
        code && code != own_file)
      written_version = name_in_scene(code->path, file) + step.version.substr(code->name.size());
  }
  std::string text = std::format("{{ op = {}, kernel = {}", quoted_for_toml(written_operation),
                                 quoted_for_toml(written_version));
  if (step.block_size > 0) text += std::format(", block = {}", step.block_size);
  for (const auto& [stage, version] : step.stage_versions)
    text += std::format(R"(, {} = "{}")", stage, version);
  // Defaults too, so that the scene stays what it is if a later release changes one.
  for (const auto& [name, value] : operation.complete(step.arguments)) {
    std::string written = to_string(value);
    if (value == Value(Points())) continue;
    if (std::holds_alternative<Point>(value) || std::holds_alternative<Points>(value))
      written = std::format("[{}]", written);
    if (std::holds_alternative<std::string>(value)) written = quoted_for_toml(written);
    if (const auto* image = std::get_if<Image>(&value)) {
      if (image->empty()) continue;
      written = quoted_for_toml(save_beside(file, name, *image));
    }
    text += std::format(", {} = {}", key_for(name), written);
  }
  return text + " }";
}

/// Only what differs from the defaults, after the two that always count.
std::string write_view(const Navigation& navigation, const Framing& framing) {
  std::string text =
      std::format("view = {}\nshow = \"{}\"\n", quoted_for_toml(navigation.view_name()),
                  SceneReader::mode_names().at(static_cast<size_t>(framing.mode)));
  const auto add_if = [&](bool differs, const char* key, const auto& value) {
    if (differs) text += std::format("{} = {}\n", key, value);
  };
  const auto pair = [](Share share) { return std::format("[{}, {}]", share[0], share[1]); };
  add_if(framing.wipe != Framing().wipe, "wipe", framing.wipe);
  add_if(framing.exposure != 0, "exposure", framing.exposure);
  add_if(framing.zoom != 0, "zoom", framing.zoom);
  add_if(framing.zoom != 0, "centre", pair(framing.centre));
  add_if(navigation.slide != 0, "slide", navigation.slide);
  add_if(!navigation.find.empty(), "find", quoted_for_toml(navigation.find));
  add_if(navigation.pixel != Navigation().pixel, "pixel", pair(navigation.pixel));
  add_if(!navigation.access.empty(), "access", quoted_for_toml(navigation.access));
  add_if(navigation.close_up, "close_up", true);
  add_if(navigation.kernel_only, "kernel_only", true);
  add_if(!navigation.beside.empty(), "beside", quoted_for_toml(navigation.beside));
  add_if(navigation.values != Navigation().values, "values", navigation.values);
  return text;
}

}  // namespace

void save_scene(const fs::path& file, const SavedScene& scene) {
  std::string text = std::format("format = {}\nkind = \"scene\"\n\n", scene_format);
  try {
    if (!scene.image.empty())
      text += std::format("image = {}\n", quoted_for_toml(name_in_scene(scene.image, file)));
    if (!scene.layer.empty()) text += std::format("layer = {}\n", quoted_for_toml(scene.layer));
    if (scene.video_seconds > 0) text += std::format("video_time = {:.4f}\n", scene.video_seconds);
    text += std::format("size = \"{}\"\nchain = [\n", work_sizes.at(scene.work_size).name);
    for (const Step& step : scene.chain) text += std::format("  {},\n", write_step(step, file));
    text += "]\n";
    if (scene.selected + 1 != scene.chain.size())
      text += std::format("selected = {}\n", scene.selected + 1);
    text += write_view(scene.navigation, scene.framing);
  } catch (const std::runtime_error& error) {
    throw Error(std::format("cannot save {}: {}", file.string(), error.what()));
  }
  write_file_atomically(file, text);
}

}  // namespace warplens
