#pragma once

#include <map>

#include "classroom/saved_scene.hpp"
#include "toml/field.hpp"

namespace warplens {

/// Reads the keys that scenes and lessons share.
class SceneReader {
 public:
  static const std::vector<std::string>& mode_names();

  /// Builds the code that the file names, or throws NeedsConsent. Without `loads_pictures`, only
  /// images among arguments are read.
  SceneReader(const Field& whole, const std::filesystem::path& file, bool loads_pictures,
              const CodeConsent& consent);

  MistakeLog log;

  /// `scene` with what the table says. Besides a scene's keys, it may have only `own_keys`.
  /// Mistakes go into the log, and one in the chain leaves that empty.
  SavedScene read(const Field& table, SavedScene scene, std::vector<std::string> own_keys);

  /// The scene of a whole file. Throws Mistakes.
  SavedScene read_file(const Field& whole);

  /// A sample, or a whole path.
  const LoadedImage& load(const std::string& place, const std::string& layer = {});

  /// These two also note it among the files that were named.
  std::string locate(const std::string& name);
  std::filesystem::path locate_source(const std::string& name);
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  void read_picture(const Field& table, SavedScene& scene);
  static void read_frame(const Field& table, SavedScene& scene);
  Image load_named_by(const Field& name);
  Step read_step(const Field& table);
  std::vector<Step> read_chain(const Field& chain);

  std::filesystem::path folder_;
  bool loads_pictures_;
  std::set<NamedCode> code_;
  std::vector<std::filesystem::path> files_;
  /// By place and layer, so that a lesson reads each once.
  std::map<std::pair<std::string, std::string>, LoadedImage> images_;
};

/// Sets `block`, the version of a stage, or a parameter that is no image. Throws UsageError.
void set_by_name(Step& step, const std::string& key, const std::string& value);

/// Throws UsageError unless a GPU could run it.
void expect_legal(const Step& step);

}  // namespace warplens
