#include "gui/state/documents.hpp"

#include <algorithm>
#include <format>

#include "core/convert.hpp"
#include "gui/state/recent_files.hpp"
#include "io/files.hpp"
#include "io/resample.hpp"

namespace warplens::gui {

namespace fs = std::filesystem;

namespace {

Document read_document(const fs::path& file, const std::string& layer) {
  const LoadedImage loaded = load_image_with_info(file, layer);
  return {.title = file.filename(),
          .file = file,
          .original = loaded.image,
          .working = {},
          .info = loaded.info,
          .chosen_layer = layer};
}

SaveOptions save_options_for(const fs::path& file, SaveChoices choices, const ImageInfo& info) {
  SaveOptions options{.exif = choices.strip ? "" : info.exif};
  if (!choices.lossless_webp || lowercase_extension(file) != ".webp")
    options.quality = choices.quality;
  return options;
}

}  // namespace

Documents::Documents(const std::function<void()>& wake, Notice& notice, Opened opened)
    : notice_(&notice),
      opened_(std::move(opened)),
      loader_(wake,
              [this](const std::string& message) {
                notice_->fail(message);
                if (!document_.original.empty()) work_size_ = document_.work_size;
              }),
      writer_(wake, [this](const std::string& message) { notice_->fail(message); }) {
  try {
    recent_ = read_recent_files();
  } catch (const Error& error) {
    keeps_recent_ = false;
    notice_->inform(error.what());
  }
}

void Documents::open(std::vector<fs::path> files, std::string layer) {
  if (files.empty()) return;
  layer_of_files_ = std::move(layer);
  files_ = std::move(files);
  file_index_ = 0;
  open_file(files_[0]);
}

void Documents::open(const Sample& sample) {
  files_.clear();
  load(
      [sample] {
        return Document{.title = sample.title,
                        .file = sample.file,
                        .original = sample.load(),
                        .working = {},
                        .is_sample = true};
      },
      [this, sample, first = document_.original.empty()] {
        if (notice_->is_error() && !first) notice_->dismiss();
        opened_(sample.operation, sample.arguments());
      });
}

void Documents::open(const SavedScene& scene, std::function<void()> then) {
  Document wanted = document_;
  if (!scene.picture.empty()) {
    files_.clear();
    wanted.original = scene.picture;
    wanted.info = scene.picture_info;
    wanted.chosen_layer = scene.layer;
    wanted.is_sample = scene.image.starts_with(sample_prefix);
    wanted.file = scene.image.substr(wanted.is_sample ? sample_prefix.size() : 0);
    const auto* sample = std::ranges::find(samples, wanted.file, &Sample::file);
    wanted.title = sample == samples.end() ? wanted.file.filename().string() : sample->title;
  } else if (wanted.original.empty()) {
    wanted = {samples[0].title, samples[0].file, samples[0].load(), {}, 0, true};
  }
  work_size_ = scene.work_size;
  if (loading() || wanted.original != document_.original || work_size_ != document_.work_size) {
    load([wanted] { return wanted; }, std::move(then));
  } else {
    then();
  }
}

void Documents::step_through(int direction) {
  if (files_.size() < 2) return;
  file_index_ = (file_index_ + files_.size() + direction) % files_.size();
  open_file(files_[file_index_]);
}

void Documents::choose_layer(const std::string& layer) {
  load([file = document_.file, layer] { return read_document(file, layer); },
       [this] {
         if (notice_->is_error()) notice_->dismiss();
       });
}

void Documents::set_work_size(size_t index) {
  work_size_ = index;
  update();
}

void Documents::open_file(const fs::path& file) {
  load([file, layer = layer_of_files_] { return read_document(file, layer); },
       [this, file] {
         if (notice_->is_error()) notice_->dismiss();
         remember(file);
         opened_(document_.original.format() == Format::rgba32f ? "tonemap" : "", {});
       });
}

void Documents::warn_about(const fs::path& file, const ImageInfo& info) {
  if (notice_->message() == warning_) notice_->dismiss();
  warning_.clear();
  for (const std::string& warning : info.warnings)
    warning_ += (warning_.empty() ? file.filename().string() + ": " : "; ") + warning;
  if (!warning_.empty()) notice_->warn(warning_);
}

void Documents::load(std::function<Document()> read, std::function<void()> then) {
  loader_.post([this, read = std::move(read), then = std::move(then), number = ++newest_load_,
                work_size = work_size_]() -> TaskQueue::Ending {
    if (number != newest_load_) return {};
    Document document = read();
    const int64_t pixels = work_sizes.at(work_size).like.area();
    document.working =
        pixels == 0 ? document.original
                    : resample(document.original, with_area(document.original.size(), pixels));
    document.work_size = work_size;
    return [this, document, then] {
      if (document.original != document_.original) warn_about(document.file, document.info);
      document_ = document;
      if (then) then();
    };
  });
}

void Documents::remember(const fs::path& file) {
  if (!keeps_recent_) return;
  writer_.post([this, file]() -> TaskQueue::Ending {
    try {
      return [this, files = add_recent_file(file)] { recent_ = files; };
    } catch (const Error& error) {
      // Said once, and not as a failure: the image did open.
      return [this, message = std::string(error.what())] {
        keeps_recent_ = false;
        notice_->inform(message);
      };
    }
  });
}

void Documents::read(const fs::path& file, std::function<void(const Image&)> then) {
  loader_.post([this, file, then = std::move(then)]() -> TaskQueue::Ending {
    return [this, file, then, loaded = load_image_with_info(file)] {
      warn_about(file, loaded.info);
      then(loaded.image);
    };
  });
}

void Documents::save(const fs::path& file, const std::vector<StepReport>& run) {
  const bool reduced = std::ranges::any_of(
      run, [](const StepReport& step) { return step.simulated && step.simulated->reduced_from; });
  writer_.post([this, file, reduced, picture = run.back().shown_picture(),
                filter_input = find_operation(run.front().step.operation).input,
                document = document_, choices = save_choices]() -> TaskQueue::Ending {
    const std::string lost =
        save_image(file, picture, save_options_for(file, choices, document.info));
    const std::string narrowed =
        describe_lost_precision(document.working, document.info, filter_input);
    std::string message =
        std::format("Saved {}, {}×{}", file.string(), picture.size().width, picture.size().height);
    if (reduced) message += ", as reduced for the simulator; a CPU version gives the full size";
    if (!narrowed.empty()) message += "; " + narrowed;
    if (!lost.empty()) message += "; " + lost;
    return [this, message] { notice_->inform(message); };
  });
}

void Documents::save(const fs::path& file, const Image& picture) {
  writer_.post([this, file, picture]() -> TaskQueue::Ending {
    save_image(file, picture);
    return [this, file] { notice_->inform("Saved " + file.string()); };
  });
}

void Documents::save(const fs::path& file, std::string text) {
  writer_.post([this, file, text = std::move(text)]() -> TaskQueue::Ending {
    write_file_atomically(file, text);
    return [this, file] { notice_->inform("Saved " + file.string()); };
  });
}

void Documents::load_thumbnails() {
  if (!thumbnails_.empty()) return;
  thumbnails_.resize(samples.size());
  for (size_t i = 0; i < samples.size(); ++i) {
    writer_.post([this, i]() -> TaskQueue::Ending {
      const Image image = samples.at(i).load();
      const Image small = convert(resample(image, with_area(image.size(), 160'000)), Format::rgba8);
      return [this, i, small] { thumbnails_[i] = small; };
    });
  }
}

void Documents::update() {
  loader_.finish();
  writer_.finish();
  if (loading()) return;
  if (document_.original.empty()) {
    open(samples[0]);  // The window is never empty, even if its first file would not open.
  } else if (document_.work_size != work_size_) {
    load([document = document_] { return document; }, {});
  }
}

}  // namespace warplens::gui
