#include "classroom/scene_reader.hpp"

#include <algorithm>
#include <climits>
#include <format>

#include "embedded/embedded.hpp"
#include "engine/resolve.hpp"
#include "io/files.hpp"
#include "io/image_files.hpp"
#include "video/moving_sample.hpp"

namespace warplens {
namespace {

Share read_share(const Field& field) {
  const std::vector<Field>& pair = field.list();
  if (pair.size() != 2) field.refuse(field.name() + " must be [x, y], each from 0 to 1");
  return {static_cast<float>(pair[0].number(0, 1)), static_cast<float>(pair[1].number(0, 1))};
}

/// Calls `read` with the table's key, if it has one.
template <class Read>
void read_key(const Field& table, const char* key, MistakeLog& log, const Read& read) {
  if (const Field* field = table.find(key)) log.attempt([&] { read(*field); });
}

void read_navigation(const Field& table, Navigation& navigation, MistakeLog& log) {
  read_key(table, "view", log, [&](const Field& view) {
    navigation = view.blame([&] { return Navigation::parse(view.text()); });
  });
  read_key(table, "slide", log,
           [&](const Field& slide) { navigation.slide = slide.integer(0, INT_MAX); });
  read_key(table, "find", log, [&](const Field& find) { navigation.find = find.text(); });
  read_key(table, "pixel", log, [&](const Field& pixel) { navigation.pixel = read_share(pixel); });
  read_key(table, "close_up", log, [&](const Field& flag) { navigation.close_up = flag.flag(); });
  read_key(table, "kernel_only", log,
           [&](const Field& flag) { navigation.kernel_only = flag.flag(); });
  read_key(table, "beside", log, [&](const Field& name) { navigation.beside = name.text(); });
  read_key(table, "values", log, [&](const Field& values) {
    navigation.values = values.integer(16, 32);
    if (navigation.values % 16 != 0) values.refuse("values must be 16 or 32");
  });
  read_key(table, "access", log, [&](const Field& access) {
    const std::vector<std::string> kinds{"global load", "global store", "global atomic",
                                         "shared load", "shared store", "shared atomic"};
    navigation.access = kinds[access.choice(kinds)];
  });
}

void read_framing(const Field& table, Framing& framing, MistakeLog& log) {
  const auto read_number = [&](const char* key, float& value, double least, double most) {
    read_key(table, key, log,
             [&](const Field& field) { value = static_cast<float>(field.number(least, most)); });
  };
  read_key(table, "show", log, [&](const Field& show) {
    framing.mode = static_cast<Framing::Mode>(show.choice(SceneReader::mode_names()));
  });
  read_number("wipe", framing.wipe, 0, 1);
  read_number("exposure", framing.exposure, -10, 10);
  read_number("zoom", framing.zoom, 0, 10'000);
  read_key(table, "centre", log, [&](const Field& centre) { framing.centre = read_share(centre); });
}

SavedScene load_scene_from(const std::filesystem::path& file, bool loads_pictures,
                           const CodeConsent& consent) {
  const Field whole = Field::parse(read_text_file(file), file, scene_format);
  return SceneReader(whole, file, loads_pictures, consent).read_file(whole);
}

}  // namespace

SceneReader::SceneReader(const Field& whole, const std::filesystem::path& file, bool loads_pictures,
                         const CodeConsent& consent)
    : folder_(file.parent_path()),
      loads_pictures_(loads_pictures),
      code_(build_named_code(whole, file, consent, log)) {
  for (const NamedCode& each : code_) files_.push_back(each.file);
}

const std::vector<std::string>& SceneReader::mode_names() {
  static const std::vector<std::string> names{"result", "input", "wipe", "side-by-side",
                                              "difference"};
  return names;
}

SavedScene SceneReader::read(const Field& table, SavedScene scene,
                             std::vector<std::string> own_keys) {
  own_keys.insert(own_keys.end(),
                  {"image", "layer",  "video_time", "size",   "chain",  "selected",   "view",
                   "show",  "wipe",   "exposure",   "zoom",   "centre", "slide",      "find",
                   "pixel", "access", "close_up",   "beside", "values", "kernel_only"});
  log.attempt([&] { table.expect_only(own_keys); });
  log.attempt([&] { read_picture(table, scene); });
  read_key(table, "size", log, [&](const Field& size) {
    std::vector<std::string> names(work_sizes.size());
    std::ranges::transform(work_sizes, names.begin(), &WorkSize::name);
    scene.work_size = size.choice(names);
  });
  read_key(table, "chain", log, [&](const Field& chain) {
    scene.chain.clear();
    scene.chain = read_chain(chain);
    scene.selected = scene.chain.size() - 1;
  });
  read_key(table, "selected", log, [&](const Field& selected) {
    scene.selected = selected.integer(1, std::max(static_cast<int>(scene.chain.size()), 1)) - 1;
  });
  read_navigation(table, scene.navigation, log);
  read_framing(table, scene.framing, log);
  scene.files = files_;
  scene.code = code_;
  return scene;
}

SavedScene SceneReader::read_file(const Field& whole) {
  (void)whole.at("kind").choice({"scene"});
  const SavedScene scene = read(whole, {}, {"format", "kind"});
  log.expect_none();
  (void)whole.at("chain");
  return scene;
}

std::string SceneReader::locate(const std::string& name) {
  if (name.starts_with(sample_prefix)) return name;
  return files_.emplace_back(std::filesystem::absolute(folder_ / (name.empty() ? "." : name)));
}

std::filesystem::path SceneReader::locate_source(const std::string& name) {
  return files_.emplace_back(locate_code(name, folder_));
}

const LoadedImage& SceneReader::load(const std::string& place, const std::string& layer) {
  const std::pair key(place, layer);
  if (images_.contains(key)) return images_.at(key);
  if (!place.starts_with(sample_prefix)) return images_[key] = load_image_with_info(place, layer);
  const std::string file = "assets/samples/" + place.substr(sample_prefix.size());
  if (!is_embedded(file) || !has_image_extension(file))
    throw Error(std::format("there is no {}; assets/samples holds the samples", place));
  return images_[key] = decode_image_with_info(embedded_file(file), place, layer);
}

void SceneReader::read_picture(const Field& table, SavedScene& scene) {
  const Field* image = table.find("image");
  const Field* layer = table.find("layer");
  if (image == nullptr && layer == nullptr) {
    if (const Field* time = table.find("video_time"); time != nullptr && scene.video)
      time->blame([&] { read_frame(table, scene); });
    return;
  }
  if (image != nullptr) scene.image = locate(image->text());
  scene.layer = layer == nullptr ? "" : layer->text();
  const Field& last = layer == nullptr ? *image : *layer;
  if (scene.image.empty()) last.refuse("a layer needs an image");
  scene.video = nullptr;
  scene.video_seconds = 0;
  if (!loads_pictures_) return;
  if (scene.image == std::string(sample_prefix).append(moving_sample_name) ||
      has_video_extension(scene.image)) {
    last.blame([&] { read_frame(table, scene); });
    return;
  }
  const LoadedImage loaded = last.blame([&] { return load(scene.image, scene.layer); });
  scene.picture = loaded.image;
  scene.picture_info = loaded.info;
}

void SceneReader::read_frame(const Field& table, SavedScene& scene) {
  if (!scene.layer.empty()) throw Error("a video has no layers");
  if (is_camera_name(scene.image)) throw Error("a scene may not switch a camera on");
  const bool is_sample = scene.image.starts_with(sample_prefix);
  if (is_sample && has_video_extension(scene.image))
    throw Error(std::format("the only moving sample is {}{}", sample_prefix, moving_sample_name));
  scene.video = std::make_shared<Video>(is_sample ? moving_sample() : open_video(scene.image));
  const Field* time = table.find("video_time");
  const Frame frame = frame_at(*scene.video, time == nullptr ? 0 : time->number(0, 1e7));
  scene.picture = frame.picture;
  scene.picture_info = {.warnings = scene.video->warnings};
  scene.video_seconds = frame.seconds;
}

Image SceneReader::load_named_by(const Field& name) {
  return name.blame([&] { return load(locate(name.text())).image; });
}

Step SceneReader::read_step(const Field& table) {
  const Field& name = table.at("op");
  const Operation& operation =
      *name.blame([&] { return &find_operation(name_in_catalogue(name.text())); });
  Step step{operation.name};
  const auto read_setting = [&](const Field& setting) {
    const std::string& key = setting.name();
    const auto parameter = std::ranges::find(operation.parameters, key, &Parameter::name);
    setting.blame([&] {
      if (key == "kernel") {
        step.version = name_in_catalogue(setting.text());
        if (step.version != best_version) find_version(operation.name, step.version);
      } else if (key == "set") {
        for (const Field& each : setting.members())
          each.blame([&] { set_from_text(step, each.name(), each.as_written()); });
      } else if (parameter != operation.parameters.end() &&
                 parameter->type == Parameter::Type::image) {
        parameter->validate(step.arguments[key] = load_named_by(setting));
      } else if (key != "op") {
        set_by_name(step, key, setting.as_written());
      }
    });
  };
  MistakeLog of_settings;
  for (const Field& setting : table.members()) of_settings.attempt([&] { read_setting(setting); });
  of_settings.expect_none();
  table.blame([&] { expect_legal(step); });
  return step;
}

std::vector<Step> SceneReader::read_chain(const Field& chain) {
  if (chain.is_table()) return {read_step(chain)};
  if (chain.list().empty() || chain.list().size() > longest_chain)
    chain.refuse(std::format("a chain has 1 to {} steps", longest_chain));
  std::vector<Step> steps;
  for (const Field& table : chain.list()) {
    if (!steps.empty() && find_operation(steps.back().operation).role != Operation::Role::filter)
      table.refuse(
          std::format("nothing can follow {}, which makes no picture", steps.back().operation));
    steps.push_back(read_step(table));
  }
  return steps;
}

void set_by_name(Step& step, const std::string& key, const std::string& value) {
  if (key == "block") {
    const Parameter block{
        .name = key, .default_value = 0, .minimum = 1, .maximum = 1024, .help = ""};
    step.block_size = std::get<int>(block.parse(value));
  } else {
    set_from_text(step, key, value);
  }
}

void expect_legal(const Step& step) { resolve(step, Device::gpu(0)); }

SavedScene load_scene(const std::filesystem::path& file, const CodeConsent& consent) {
  return load_scene_from(file, true, consent);
}

SavedScene load_scene_without_picture(const std::filesystem::path& file,
                                      const CodeConsent& consent) {
  return load_scene_from(file, false, consent);
}

}  // namespace warplens
