#include "gui/state/file_saver.hpp"

#include <format>

#include "io/files.hpp"

namespace warplens::gui {
namespace fs = std::filesystem;
namespace {

SaveOptions save_options_for(const fs::path& file, SaveChoices choices, const ImageInfo& info) {
  SaveOptions options{.exif = choices.strip ? "" : info.exif};
  if (!choices.lossless_webp || lowercase_extension(file) != ".webp")
    options.quality = choices.quality;
  return options;
}

}  // namespace

FileSaver::FileSaver(const std::function<void()>& wake, Notice& notice)
    : notice_(&notice), queue_(wake, std::bind_front(&Notice::fail, &notice)) {}

void FileSaver::save(const fs::path& file, const std::vector<StepReport>& run,
                     const Picture& picture) {
  post([this, file, result = run.back().shown_picture(),
        filter_input = find_operation(run.front().step.operation).input, picture,
        chosen = choices]() -> TaskQueue::Ending {
    const std::string lost = save_image(file, result, save_options_for(file, chosen, picture.info));
    const std::string narrowed =
        describe_lost_precision(picture.working, picture.info, filter_input);
    std::string message =
        std::format("Saved {}, {}×{}", file.string(), result.size().width, result.size().height);
    if (!narrowed.empty()) message += "; " + narrowed;
    if (!lost.empty()) message += "; " + lost;
    return [this, message] { notice_->inform(message); };
  });
}

void FileSaver::save(const fs::path& file, const Image& image) {
  post([this, file, image]() -> TaskQueue::Ending {
    save_image(file, image);
    return [this, file] { notice_->inform("Saved " + file.string()); };
  });
}

void FileSaver::save(const fs::path& file, std::string text) {
  post([this, file, text = std::move(text)]() -> TaskQueue::Ending {
    write_file_atomically(file, text);
    return [this, file] { notice_->inform("Saved " + file.string()); };
  });
}

}  // namespace warplens::gui
