// A scene as a file holds it, or a lesson's step. docs/teaching.md gives the format.
#pragma once

#include <array>
#include <filesystem>

#include "classroom/navigation.hpp"
#include "classroom/sample_code.hpp"
#include "classroom/scene_code.hpp"
#include "engine/request.hpp"
#include "io/image_files.hpp"
#include "video/video.hpp"

namespace warplens {

inline constexpr int scene_format = 1;
inline constexpr size_t longest_chain = 8;

struct WorkSize {
  const char* name;
  Size like;  ///< The picture keeps its shape, and gets as many pixels as this. Zero for its own.
};

inline constexpr std::array work_sizes{WorkSize{"Native", {}}, WorkSize{"1080p", {1920, 1080}},
                                       WorkSize{"4K", {3840, 2160}}, WorkSize{"8K", {7680, 4320}}};

struct SavedScene {
  /// A sample, or a path that does not depend on the scene's folder. Empty for whatever is open.
  std::string image = {};
  std::string layer = {};  ///< Of an EXR file. Empty for its colour layer.
  Image picture = {};
  ImageInfo picture_info = {};
  std::shared_ptr<const Video> video = {};  ///< If the picture is one of its frames.
  double video_seconds = 0;
  size_t work_size = 0;
  /// Not resolved, since `best` depends on where it is opened.
  std::vector<Step> chain = {};
  size_t selected = 0;  ///< The step that the controls change and the views explain.
  Navigation navigation = {};
  Framing framing = {};
  /// The files that were named up to here: pictures, images among arguments, and code.
  std::vector<std::filesystem::path> files = {};
  std::set<NamedCode> code = {};  ///< All that the whole file names.
};

/// Throws a Mistake, NeedsConsent, or an Error if the file cannot be read.
SavedScene load_scene(const std::filesystem::path& file, const CodeConsent& consent = {});
/// The same without its picture, which need not exist.
SavedScene load_scene_without_picture(const std::filesystem::path& file,
                                      const CodeConsent& consent = {});

/// An image among the arguments is saved beside the file, under a name made from its content.
void save_scene(const std::filesystem::path& file, const SavedScene& scene);

}  // namespace warplens
