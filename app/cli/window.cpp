#include <GLFW/glfw3.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <format>

#include "cards/chosen_card.hpp"
#include "cli/commands.hpp"
#include "cli/file_plan.hpp"
#include "cli/interruption.hpp"
#include "cli/user_kernels.hpp"
#include "core/errors.hpp"
#include "engine/resolve.hpp"
#include "gui/application.hpp"
#include "gui/program_application.hpp"
#include "io/files.hpp"
#include "io/image_files.hpp"
#include "worker/user_version.hpp"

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

std::optional<Theme> theme_in(const WindowOptions& options) {
  if (options.theme.empty()) return {};
  return options.theme == "dark" ? Theme::dark : Theme::light;
}

void choose_lesson(const WindowOptions& options, gui::Start& start) {
  if (options.lesson > 0) start.lesson = &shipped_lesson(options.lesson);
  start.lesson_step = options.lesson_step - 1;
  const bool sets_the_scene =
      options.lesson > 0 || std::ranges::any_of(start.files, is_scene_or_lesson);
  if (sets_the_scene && (start.step || start.navigation != Navigation()))
    throw UsageError(
        "a scene or a lesson has its own chain and view, so --op, --kernel, --set, --block and "
        "--view cannot go with one");
  if (sets_the_scene && !start.layer.empty())
    throw UsageError("a scene or a lesson names its own layer, so --layer cannot go with one");
  if (!sets_the_scene && options.lesson_step > 1) throw UsageError("--step needs a lesson");
  if (!sets_the_scene && options.notes) throw UsageError("--notes needs a lesson");
  start.shows_notes = options.notes;
  start.may_welcome = !sets_the_scene && start.files.empty() && start.code.empty() && !start.step &&
                      start.navigation == Navigation() && !start.presenting;
}

/// Hands the .cu files to the window, which builds and watches them. One that the other options
/// speak of is built here first, so that they can be checked.
void take_code(WindowOptions& options, const std::string& device_name, gui::Start& start) {
  const auto first_file = std::ranges::find_if(options.files, is_cuda_file);
  const auto kernel_file = file_in_version_name(options.step.version);
  const bool has_settings = !options.step.settings.empty() || options.step.block_size > 0 ||
                            (!kernel_file && options.step.version != best_version);
  if (options.operation.empty() && has_settings && first_file != options.files.end())
    options.operation = *first_file;
  if (options.operation.empty() && kernel_file) {
    options.files.push_back(*kernel_file);
    options.step.version = best_version;
    if (has_settings) options.operation = *kernel_file;
  }
  if (is_cuda_file(options.operation)) start.code.push_back({options.operation, ""});
  if (!options.operation.empty()) {
    const bool is_version = file_in_version_name(options.step.version).has_value();
    // A file that does not build yet must still open, if nothing depends on it.
    if (is_cuda_file(options.operation) || (is_version && !is_cuda_file(options.step.version))) {
      build_named_files(options.operation, options.step.version, device_name);
    } else if (is_version) {
      options.step.version = best_version;
    }
    if (is_version && kernel_file) start.code.push_back({*kernel_file, options.operation});
  }
}

gui::Start make_start(WindowOptions& options, const std::string& device_name) {
  gui::Start start;
  take_code(options, device_name, start);
  start.allows_code = options.allow_code;
  start.files.assign(options.files.begin(), options.files.end());
  start.layer = options.layer;
  if (device_name != "auto") start.device = choose_device(device_name);
  const std::string operation = options.operation.empty() ? "blur" : options.operation;
  for (const std::string& setting : options.step.settings) {
    if (options.operation.empty() && !takes_setting(find_operation(operation), setting)) {
      throw UsageError(
          std::format("--set {} needs --op, to say which operation it is for", setting));
    }
  }
  Step step = make_step(operation, options.step);
  // Without a named version, this is new work.
  if (step.version == best_version)
    step.arguments = find_operation(operation).for_new_work(step.arguments);
  // Without a GPU, the window runs a CUDA version on the simulator.
  resolve(step, choose_device(device_name).is_gpu() ? Device::gpu(0) : Device::simulator());
  if (!options.operation.empty() || step != Step{operation}) start.step = step;
  if (!options.window_size.empty()) start.window_size = parse_size(options.window_size);
  start.navigation = Navigation::parse(options.view);
  start.presenting = options.present;
  start.theme = theme_in(options);
  choose_lesson(options, start);
  return start;
}

std::vector<std::filesystem::path> files_named_in(const std::filesystem::path& file,
                                                  bool allows_code) {
  const auto content = load_lesson_or_scene(file, {.allows_all = allows_code});
  return std::visit([](const auto& either) { return either.files; }, content);
}

void expect_safe_screenshot(const WindowOptions& options,
                            const std::vector<std::filesystem::path>& files) {
  expect_image_extension(options.screenshot);
  std::vector<std::filesystem::path> read =
      files_named_by(options.operation.empty() ? "blur" : options.operation, options.step);
  for (const std::filesystem::path& file : files) {
    read.push_back(file);
    if (is_scene_or_lesson(file))
      std::ranges::copy(files_named_in(file, options.allow_code), std::back_inserter(read));
  }
  for (const std::filesystem::path& file : read) {
    if (is_same_file(file, options.screenshot))
      throw UsageError(options.screenshot + " is an input; give the screenshot another name");
  }
}

/// Empty unless the only file has a `main`, and no option asks for a filter.
std::optional<gui::ProgramStart> make_program_start(const WindowOptions& options,
                                                    const std::string& device_name) {
  const bool asks_for_filter = !options.operation.empty() || options.step.version != best_version ||
                               !options.step.settings.empty() || options.step.block_size > 0 ||
                               !options.layer.empty() || options.lesson_step > 1;
  if (asks_for_filter || options.files.size() != 1 || !is_cuda_file(options.files[0])) return {};
  try {
    if (!is_whole_program(read_text_file(options.files[0]))) return {};
  } catch (const Error&) {
    return {};  // The other window says why it cannot be read.
  }
  const Navigation view = Navigation::parse(options.view);
  if (!gui::launch_tab_for(view)) return {};
  gui::ProgramStart start{.file = options.files[0],
                          .view = view,
                          .theme = theme_in(options),
                          .presenting = options.present};
  if (const Device device = choose_device(device_name); device.is_gpu()) start.gpu = device;
  if (!options.window_size.empty()) start.window_size = parse_size(options.window_size);
  return start;
}

/// Until the window closes, or its screenshot is taken.
void keep_open(auto& application, const std::string& screenshot) {
  if (!screenshot.empty()) {
    save_image(screenshot, application.screenshot_when_settled());
    return;
  }
  // It then closes as by its button, which saves what was typed, unless its terminal has closed.
  const CancelToken interrupted = cancel_on_interruption(glfwPostEmptyEvent);
  application.offer_unsaved_text();
  while (application.is_open() && !interrupted.is_cancelled()) application.frame();
  if (status_after_interruption() == 128 + SIGHUP) application.leave_unsaved_text();
}

}  // namespace

bool open_window(WindowOptions options, const std::string& device_name) {
  refuse_unknown_command(options.files);
  cards::chosen_card();  // A wrong choice in the environment is refused before anything is drawn.
  if (const std::optional<gui::ProgramStart> program = make_program_start(options, device_name)) {
    if (!options.screenshot.empty()) expect_safe_screenshot(options, {program->file});
    gui::ProgramApplication application(*program);
    keep_open(application, options.screenshot);
    return true;
  }
  const gui::Start start = make_start(options, device_name);
  if (!options.screenshot.empty()) expect_safe_screenshot(options, start.files);

  gui::Application application(start);
  if (start.code.empty() && std::ranges::none_of(start.files, is_cuda_file))
    explain_device(device_name);
  keep_open(application, options.screenshot);
  return true;
}

}  // namespace warplens::cli
