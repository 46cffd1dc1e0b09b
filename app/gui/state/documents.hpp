#pragma once

#include <atomic>
#include <filesystem>

#include "classroom/saved_scene.hpp"
#include "engine/report.hpp"
#include "gui/state/notice.hpp"
#include "gui/state/samples.hpp"
#include "gui/state/task_queue.hpp"

namespace warplens::gui {

struct Document {
  std::string title;
  std::filesystem::path file;  ///< For a sample, only its name.
  Image original;
  Image working;  ///< At the work size.
  size_t work_size = 0;
  bool is_sample = false;
  ImageInfo info = {};
  std::string chosen_layer = {};  ///< Empty if it opened on its colour layer.
};

/// What the Save dialog offers. They last until the window closes.
struct SaveChoices {
  int quality = default_jpeg_quality;
  bool lossless_webp = true;
  bool strip = false;
};

/// Opens, resamples and saves, all off the window's thread. What fails leaves the document as it
/// was.
class Documents {
 public:
  /// Told of each new document, with the filter and arguments that suit it, or an empty name.
  using Opened = std::function<void(const std::string& operation, const Arguments& arguments)>;

  Documents(const std::function<void()>& wake, Notice& notice, Opened opened);

  SaveChoices save_choices;

  /// Opens the first, and keeps the rest for `step_through`. The layer is for all of them.
  void open(std::vector<std::filesystem::path> files, std::string layer = {});
  void open(const Sample& sample);
  /// A scene's picture at its work size. `then` is called as that becomes the document.
  void open(const SavedScene& scene, std::function<void()> then);
  void step_through(int direction);
  /// Opens another layer of the same file, and leaves the filter and the view alone.
  void choose_layer(const std::string& layer);
  void set_work_size(size_t index);
  void save(const std::filesystem::path& file, const std::vector<StepReport>& run);
  void save(const std::filesystem::path& file, const Image& picture);
  void save(const std::filesystem::path& file, std::string text);
  /// Reads an image that is not to become the document.
  void read(const std::filesystem::path& file, std::function<void(const Image&)> then);
  void load_thumbnails();
  /// Puts it among the recent files.
  void remember(const std::filesystem::path& file);

  /// For other files. What such a task throws becomes the notice.
  void read_in_background(TaskQueue::Task task) { loader_.post(std::move(task)); }
  void write_in_background(TaskQueue::Task task) { writer_.post(std::move(task)); }

  /// Call every frame.
  void update();

  [[nodiscard]] const Document& current() const { return document_; }
  [[nodiscard]] size_t work_size() const { return work_size_; }
  [[nodiscard]] bool loading() const { return loader_.busy(); }
  [[nodiscard]] bool saving() const { return writer_.busy(); }
  [[nodiscard]] const std::vector<std::filesystem::path>& recent() const { return recent_; }
  [[nodiscard]] size_t file_count() const { return files_.size(); }
  [[nodiscard]] size_t file_index() const { return file_index_; }
  /// One for each sample; empty until they are made.
  [[nodiscard]] const std::vector<Image>& thumbnails() const { return thumbnails_; }

 private:
  void open_file(const std::filesystem::path& file);
  /// Replaces the warnings about the file before.
  void warn_about(const std::filesystem::path& file, const ImageInfo& info);
  /// Only the newest load counts. `read` fills in all but the working image.
  void load(std::function<Document()> read, std::function<void()> then);

  Notice* notice_;
  Opened opened_;
  Document document_;
  size_t work_size_ = 0;
  std::vector<std::filesystem::path> files_;
  size_t file_index_ = 0;
  std::string layer_of_files_;
  std::string warning_;  ///< The last that was given.
  std::vector<std::filesystem::path> recent_;
  bool keeps_recent_ = true;
  std::vector<Image> thumbnails_;
  std::atomic<uint64_t> newest_load_ = 0;
  TaskQueue loader_;  // Last, so that they stop before the rest is destroyed.
  TaskQueue writer_;
};

}  // namespace warplens::gui
