#include "cli/command_options.hpp"

namespace warplens::cli {
namespace {

void add_settings(CLI::App& command, std::vector<std::string>& settings, int& block_size) {
  command.add_option("--set", settings, "A parameter, or the version of a stage")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command.add_option("--block", block_size, "Threads per block")->check(CLI::Range(1, 1024));
}

void add_step(CLI::App& command, StepOptions& step) {
  command.add_option("--kernel", step.version, "The version to run, or a .cu file of your own")
      ->capture_default_str();
  add_settings(command, step.settings, step.block_size);
}

void add_selection(CLI::App& command, std::vector<std::string>& operations,
                   std::vector<std::string>& versions) {
  command.add_option("OP", operations, "Operations or .cu files; all operations by default");
  command.add_option("--kernel", versions, "Only this version or .cu file; may be repeated")
      ->allow_extra_args(false);
}

void add_warm_cache(CLI::App& command, bool& warm_cache) {
  command.add_flag("--warm-cache", warm_cache,
                   "Let the L2 cache hold what an earlier run left, in predictions and in bench");
}

void add_job(CLI::App& command, std::string& operation, std::string& input, std::string& size) {
  command.add_option("OP", operation, "The operation, or a .cu file of your own")->required();
  CLI::Option* image = command.add_option("INPUT", input, "An image; seeded data by default");
  command.add_option("--size", size, "Of the seeded data")
      ->type_name("WxH")
      ->capture_default_str()
      ->excludes(image);
}

CLI::Option* add_follow(CLI::App& command, std::vector<unsigned>& block, const char* help) {
  return command.add_option("--follow", block, help)
      ->type_name("X[,Y[,Z]]")
      ->delimiter(',')
      ->expected(1, 3)
      ->allow_extra_args(false);
}

void add_simulator(CLI::App& command, SimulatorOptions& options) {
  add_warm_cache(command, options.warm_cache);
  command.add_flag("--no-checks", options.no_checks,
                   "On the simulator, look for no races or uninitialised reads");
  command
      .add_option("--deadline", options.deadline,
                  "On the simulator, or for a kernel of your own, fail a run after these seconds")
      ->check(CLI::Range(0.001, 1e6));
}

CLI::Option* add_layer(CLI::App& command, std::string& layer) {
  return command.add_option("--layer", layer, "The layer of an EXR file; its colour by default");
}

void add_allow_code(CLI::App& command, bool& allow_code) {
  command.add_flag("--allow-code", allow_code,
                   "Build and run the .cu files that a scene or a lesson names");
}

void add_files(CLI::App& command, FileOptions& options) {
  CLI::Option* inputs =
      command.add_option("INPUT", options.inputs, "Images, folders of images, or videos");
  command
      .add_option("--size", options.size,
                  "For a filter that only draws, in place of an input; 1920x1080 by default")
      ->type_name("WxH")
      ->excludes(inputs);
  command.add_option("-o,--output", options.output, "A file, or a folder for several")->required();
  add_layer(command, options.layer);
  command
      .add_option("--quality", options.quality,
                  "For JPEG, WebP and video; by default it is 95, and WebP is lossless")
      ->check(CLI::Range(1, 100));
  command.add_flag("--strip", options.strip, "Leave out the metadata, such as time and place");
  add_simulator(command, options.simulator);
  command.add_flag("--check", options.check, "Compare each result with the reference");
  command.add_flag("--overwrite", options.overwrite,
                   "Let an output replace a file that the command reads");
  command.add_flag("--json", options.json, "Print the times as JSON");
}

}  // namespace

void describe(CLI::App& command, ExecOptions& options) {
  command
      .add_option("FILE", options.files,
                  "Its .cu, .cpp and .c files, or a program that \"make\" has built")
      ->required();
  command.add_option("--report", options.report,
                     "Write the findings, launches and copies to this JSON file");
  command
      .add_option_function<std::vector<std::string>>(
          "--nvcc",
          [&](const std::vector<std::string>& texts) {
            for (const std::string& text : texts) {
              std::vector<std::string> flags = CLI::detail::split_up(text);
              CLI::detail::remove_quotes(flags);
              std::ranges::copy(flags, std::back_inserter(options.nvcc_flags));
            }
          },
          "More flags for nvcc, as one word: \"-O3 -DN=1024\"")
      ->type_name("FLAGS")
      ->allow_extra_args(false);
  command.add_option("--deadline", options.deadline, "Stop the program after these seconds")
      ->check(CLI::Range(0.001, 1e6))
      ->capture_default_str();
  command.add_flag("--no-checks", options.no_checks,
                   "Look for no races or uninitialised reads, and go straight to a GPU");
  add_warm_cache(command, options.prediction.warm_cache);
  command.add_flag(
      "--sample", options.prediction.samples_only,
      "Simulate only a sample of the blocks: times come quickly, but results may be wrong");
  command.footer(
      "The program's own arguments follow --. It can do whatever you can: this is no sandbox.");
}

void describe(CLI::App& command, WindowOptions& options) {
  CLI::Option* files = command.add_option(
      "FILE", options.files,
      "Images, a video, a camera, a scene, a lesson or .cu files, to open in the window");
  add_layer(command, options.layer)->needs(files);
  command.add_option("--op", options.operation, "The filter to start with");
  add_step(command, options.step);
  command.add_option(
      "--view", options.view,
      "picture, inside, source, warps, why, experiments, debug or diagrams, and a /part");
  command.add_option("--lesson", options.lesson, "Begin this lesson of the course")
      ->check(CLI::PositiveNumber)
      ->excludes(files);
  command.add_option("--step", options.lesson_step, "The lesson's step to begin at")
      ->check(CLI::PositiveNumber);
  add_allow_code(command, options.allow_code);
  command.add_flag("--present", options.present, "Start on the full screen, with large type");
  command.add_flag("--notes", options.notes, "Show a lesson's speaker's notes in a second window");
  command.add_option("--theme", options.theme, "For this time only")
      ->check(CLI::IsMember({"dark", "light"}));
  command.add_option("--screenshot", options.screenshot, "Save a picture of the window, and exit");
  command.add_option("--window", options.window_size, "The window's size")->type_name("WxH");
}

void describe(CLI::App& command, ApplyOptions& options) {
  command.add_option("OP", options.operation, "The filter, or a .cu file of your own")->required();
  add_files(command, options.files);
  add_step(command, options.step);
}

void describe(CLI::App& command, BatchOptions& options) {
  command.add_option("SCENE", options.scene, "A scene that the window saved")->required();
  add_allow_code(command, options.allow_code);
  add_files(command, options.files);
}

void describe(CLI::App& command, BenchOptions& options) {
  add_selection(command, options.operations, options.versions);
  command
      .add_option("--size", options.size,
                  "7680x4320 on a GPU, 1920x1080 on the CPU, 557x313 on the simulator")
      ->type_name("WxH");
  add_settings(command, options.settings, options.block_size);
  command.add_option("--samples", options.samples, "Timed runs of each version, at most")
      ->check(CLI::Range(1, 10000))
      ->capture_default_str();
  command.add_option("--time-limit", options.time_limit, "Skip a version that takes more seconds")
      ->check(CLI::Range(0.001, 86400.0))
      ->capture_default_str();
  add_simulator(command, options.simulator);
  command.add_option("--input", options.input, "random, flat, or an image to repeat over the size")
      ->capture_default_str();
  command.add_option("--sweep", options.sweep, "Vary the size up to --size, or the block size")
      ->check(CLI::IsMember({"size", "block"}));
  command
      .add_flag("--speed-table", options.speed_table,
                "Every GPU version, on the workloads of the published table")
      ->excludes("OP", "--size", "--set", "--block", "--sweep");
  command.add_flag("--csv", options.csv, "Print CSV")
      ->excludes(command.add_flag("--json", options.json, "Print JSON"));
}

void describe(CLI::App& command, CheckOptions& options) {
  add_selection(command, options.operations, options.versions);
  command.add_flag(
      "--quick", options.quick,
      "Only a few small cases, for a sanitizer's sake. A lesson is only read, and not played");
  command.add_flag("--no-poison", options.no_poison, "Leave memory uninitialised, for initcheck");
  add_allow_code(command, options.allow_code);
  command.footer("In place of operations, name lessons or scenes to have their mistakes listed.");
}

void describe(CLI::App& command, ExportOptions& options) {
  command.add_option("LESSON", options.lesson, "A number of the course, or a file")->required();
  command.add_option("-o,--output", options.output, "The HTML file")->required();
  add_allow_code(command, options.allow_code);
}

void describe(CLI::App& command, XrayOptions& options) {
  add_job(command, options.operation, options.input, options.size);
  add_step(command, options.step);
  add_simulator(command, options.simulator);
  CLI::Option* follow =
      add_follow(command, options.follow, "Trace this block, in place of counting them all");
  command.add_option("--launch", options.launch, "The launch of that block, from 0")->needs(follow);
  command.add_option("--warp", options.warp, "The warp of it to print; JSON has them all")
      ->check(CLI::Range(0, 31))
      ->needs(follow);
  command.add_flag("--json", options.json, "Print JSON");
}

void describe(CLI::App& command, TraceOptions& options) {
  add_job(command, options.operation, options.input, options.size);
  add_step(command, options.step);
  CLI::Option* follow = add_follow(command, options.follow, "Trace a warp of this block");
  command.add_option("--pixel", options.pixel, "Trace the warp that writes this pixel")
      ->type_name("X,Y")
      ->delimiter(',')
      ->expected(2)
      ->allow_extra_args(false)
      ->excludes(follow);
  command.add_option("--warp", options.warp, "The warp of that block, from 0")
      ->check(CLI::Range(0, 31))
      ->needs(follow);
  command.add_option("--launch", options.launch,
                     "The launch, from 0; by default the first, or the one that writes the pixel");
  command.add_flag("--json", options.json, "Print JSON");
  command.add_option("--with", options.other_files, "A further source file of a whole program")
      ->allow_extra_args(false);
  command.add_option("--nvcc", options.nvcc_flags, "A flag for nvcc, for a whole program")
      ->allow_extra_args(false);
  command.footer("A whole program's own arguments follow --.");
}

void describe(CLI::App& command, PredictOptions& options) {
  add_job(command, options.operation, options.input, options.size);
  command
      .add_option("--kernel", options.versions, "Only this version or .cu file; may be repeated")
      ->allow_extra_args(false);
  add_settings(command, options.settings, options.block_size);
  add_warm_cache(command, options.warm_cache);
  command.add_flag("--json", options.json, "Print JSON");
}

void describe(CLI::App& command, GradeOptions& options) {
  command.add_option("SET", options.set, "ps1 to ps6")->required();
  command.add_option("FILE", options.files, "Solutions, or folders of them")->required();
  command.add_option("--time-limit", options.time_limit, "Seconds for each run")
      ->check(CLI::Range(0.001, 1e6))
      ->capture_default_str();
  command
      .add_option("--memory-limit", options.memory_limit, "MB of the host's memory for each run")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command.add_flag("--csv", options.csv, "Print CSV")
      ->excludes(command.add_flag("--json", options.json, "Print JSON"));
}

}  // namespace warplens::cli
