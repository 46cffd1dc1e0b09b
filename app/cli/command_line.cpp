#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <csignal>
#include <functional>
#include <iostream>

#include "cards/chosen_card.hpp"
#include "classroom/lesson.hpp"
#include "cli/command_options.hpp"
#include "cli/interruption.hpp"
#include "cli/user_kernels.hpp"
#include "core/errors.hpp"
#include "programs/program_runner.hpp"
#include "user_code/plain/gallery.hpp"
#include "worker/serve.hpp"

namespace warplens::cli {
namespace {

/// The window's own options mean nothing to a command, and must not be dropped in silence.
void refuse_window_options(const CLI::App& program) {
  for (const CLI::Option* option : program.parse_order()) {
    if (option->check_lname("device") || option->check_lname("card")) continue;
    throw UsageError(option->get_name() + " is for the window, and cannot go with a command");
  }
}

int parse_and_run(int argc, char** argv) {
  CLI::App program(
      "Warplens: a playground for learning why GPU code is fast.\n"
      "Without a command, it opens the window.",
      "warplens");
  program.set_version_flag("--version", "warplens " WARPLENS_VERSION);
  program.require_subcommand(0, 1);
  std::string device = "auto";
  bool has_card = false;
  const auto choose_card = [&](const std::string& choice) {
    cards::choose_card(choice);
    has_card = true;
  };
  const auto add_device = [&](CLI::App& command) {
    command.add_option("--device", device, "auto, cpu, sim, cuda, cuda:N or ssh:HOST")
        ->capture_default_str();
    command
        .add_option_function<std::string>("--card", choose_card,
                                          "The card to simulate; \"cards\" lists them")
        ->type_name("NAME|FILE");
  };
  add_device(program);

  WindowOptions window;
  describe(program, window);
  std::function<bool()> action = [&] { return open_window(window, device); };
  const auto add_command = [&](const char* name, const char* help,
                               const std::function<bool()>& run) -> CLI::App& {
    CLI::App& command = *program.add_subcommand(name, help);
    add_device(command);
    command.callback([&action, run] { action = run; });
    return command;
  };
  ApplyOptions applying;
  BatchOptions batching;
  BenchOptions benching;
  CheckOptions checking;
  XrayOptions xraying;
  bool list_as_json = false;
  describe(add_command("apply", "Filter images and videos",
                       [&] { return cli::apply(applying, device); }),
           applying);
  describe(add_command("batch", "Run a scene's chain over images and videos",
                       [&] { return batch(batching, device); }),
           batching);
  describe(add_command("bench", "Time versions on seeded data",
                       [&] {
                         build_named_files(benching.operations, benching.versions, device);
                         return bench(benching, device_for_named(device, benching.operations,
                                                                 benching.versions));
                       }),
           benching);
  describe(add_command("check", "Compare every version with the reference, or check a lesson",
                       [&] {
                         if (std::ranges::any_of(checking.operations, is_scene_or_lesson))
                           return check_lessons(checking, device);
                         build_named_files(checking.operations, checking.versions, device);
                         return check(checking, device_for_named(device, checking.operations,
                                                                 checking.versions));
                       }),
           checking);
  describe(add_command("xray", "Count what a version's kernels do, on the simulator",
                       [&] {
                         build_named_files(xraying.operation, xraying.step.version, "sim");
                         return xray(xraying, device);
                       }),
           xraying);
  ExportOptions exporting;
  describe(add_command("export", "Write a lesson as one web page",
                       [&] { return export_lesson(exporting, device); }),
           exporting);
  TraceOptions tracing;
  describe(add_command("trace", "Run a warp line by line, and print what its lanes hold",
                       [&] { return trace(tracing, device); }),
           tracing);
  PredictOptions predicting;
  describe(add_command("predict", "Say how long versions would take on a card, and why",
                       [&] { return predict(predicting, device); }),
           predicting);
  GradeOptions grading;
  describe(
      add_command("grade", "Run and judge cs344 homework. This runs its code, and is no sandbox",
                  [&] { return grade(grading, device); }),
      grading);
  ExecOptions executing;
  int exit_code = 0;
  describe(add_command("exec", "Build a whole CUDA program, run it, and look for its bugs",
                       [&] {
                         exit_code = exec(executing, device);
                         return true;
                       }),
           executing);
  program.add_subcommand("make", "Run make with an nvcc whose programs \"exec\" can simulate");
  program.add_subcommand("nvcc", "That nvcc, for other ways of building");
  add_command("receive-program", "Keep a program that another Warplens sends", [] {
    std::cout << receive_program().string();
    return true;
  }).group("");
  std::string homework_folder;
  CLI::App& handout = add_command("homework", "Write a problem set's starter file and task sheet",
                                  [&] { return write_homework(grading.set, homework_folder); });
  handout.add_option("SET", grading.set, "ps1 to ps6")->required();
  handout.add_option("DIR", homework_folder, "The folder to write them in")->required();
  add_command("list", "Name the operations, versions and parameters", [&] {
    return list(list_as_json);
  }).add_flag("--json", list_as_json, "Print JSON");
  add_command("devices", "Describe the GPUs, the driver, OpenGL and interop", devices);
  std::string card;
  add_command("cards", "List the cards that can be simulated", [&] {
    return list_cards(card);
  }).add_option("NAME", card, "Print this card's file");
  add_command("calibrate", "Measure a GPU, and write a file for --card",
              [&] { return calibrate(card, device); })
      .add_option("-o,--output", card, "The TOML file")
      ->required();
  add_command("studies", "Measure the window's studies on a GPU, and print their record",
              [&] { return record_studies(device); });
  add_command("worker", "Serve another Warplens through standard input and output", [] {
    serve_as_worker();
    return true;
  });

  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    // What follows these belongs to another program.
    if (argc > 1 && words[0] == "make") return run_make({words.begin() + 1, words.end()});
    if (argc > 1 && words[0] == "nvcc") return run_nvcc({words.begin() + 1, words.end()});
    const auto runner = std::ranges::find_first_of(words, std::array{"exec", "trace"});
    const auto own_end = std::find(runner, words.end(), "--");
    if (own_end != words.end())
      tracing.arguments = executing.arguments = {own_end + 1, words.end()};
    program.parse(1 + static_cast<int>(own_end - words.begin()), argv);
  } catch (const CLI::Success& request_for_help) {
    return program.exit(request_for_help);
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + "; see --help");
  }
  if (!program.get_subcommands().empty()) refuse_window_options(program);
  // On any other device these commands would have no use for the card.
  for (const char* command : {"apply", "batch", "bench", "check"}) {
    if (has_card && device == "auto" && program.got_subcommand(command)) device = "sim";
  }
  const bool succeeded = action();
  if (!std::cout.flush()) throw Error("cannot write to standard output");
  return status_after_interruption().value_or(succeeded ? exit_code : 1);
}

}  // namespace

int run_command_line(int argc, char** argv) {
  // So that a save past a quota fails with a message, and tidies up.
  std::signal(SIGXFSZ, SIG_IGN);
  clean_up_on_interruption();
  try {
    plain::add_gallery();
    return parse_and_run(argc, argv);
  } catch (const UsageError& error) {
    say(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    say("out of host memory");
    return 1;
  } catch (const std::exception& error) {
    say(error.what());
    return 1;
  }
}

}  // namespace warplens::cli
