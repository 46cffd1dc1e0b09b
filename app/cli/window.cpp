#include <filesystem>
#include <format>

#include "cli/commands.hpp"
#include "core/errors.hpp"
#include "engine/resolve.hpp"
#include "gui/application.hpp"
#include "io/image_files.hpp"

namespace warplens::cli {
namespace {

// A mistyped command looks like an image to open.
void refuse_unknown_command(const std::vector<std::string>& images) {
  if (images.empty()) return;
  const std::filesystem::path first = images[0];
  std::error_code unreadable;
  if (first.has_extension() || first.has_parent_path() || exists(first, unreadable)) return;
  throw UsageError(std::format("'{}' is no file and no command; --help lists them", images[0]));
}

gui::Start make_start(const WindowOptions& options, const std::string& device_name) {
  gui::Start start;
  start.images.assign(options.images.begin(), options.images.end());
  start.device = choose_device(device_name);
  const std::string operation = options.operation.empty() ? "blur" : options.operation;
  for (const std::string& setting : options.step.settings) {
    if (options.operation.empty() && !takes_setting(find_operation(operation), setting)) {
      throw UsageError(
          std::format("--set {} needs --op, to say which operation it is for", setting));
    }
  }
  const Step step = make_step(operation, options.step);
  // Without a GPU, the window runs a CUDA version on the simulator.
  resolve(step, start.device.is_gpu() ? start.device : Device::simulator());
  if (!options.operation.empty() || step != Step{operation}) start.step = step;
  if (!options.window_size.empty()) start.window_size = parse_size(options.window_size);
  start.navigation = gui::Navigation::parse(options.view);
  return start;
}

}  // namespace

bool open_window(const WindowOptions& options, const std::string& device_name) {
  refuse_unknown_command(options.images);
  const gui::Start start = make_start(options, device_name);
  if (!options.screenshot.empty()) expect_image_extension(options.screenshot);

  gui::Application application(start);
  explain_device(device_name);
  if (options.screenshot.empty()) {
    while (application.is_open()) application.frame();
  } else {
    save_image(options.screenshot, application.screenshot_when_settled());
  }
  return true;
}

}  // namespace warplens::cli
