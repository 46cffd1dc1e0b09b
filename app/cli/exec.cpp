#include <algorithm>
#include <format>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/exec_output.hpp"
#include "engine/gpus.hpp"
#include "io/files.hpp"
#include "process/descendants.hpp"
#include "programs/rehearsal.hpp"
#include "user_code/compiler.hpp"

namespace warplens::cli {
namespace {

Device device_for_program(const std::string& name) {
  if (name == "cpu")
    throw UsageError("a CUDA program needs a GPU or the simulator; use --device sim");
  const Device device = choose_device(name);
  return device.is_gpu() ? device : Device::simulator();
}

void expect_safe_report(const ExecOptions& options) {
  const bool is_other_file = std::filesystem::is_regular_file(options.report) &&
                             lowercase_extension(options.report) != ".json";
  if (is_other_file || is_source_file(options.report))
    throw UsageError(options.report + " is no JSON file; give the report another name");
  const std::filesystem::path folder = std::filesystem::absolute(options.report).parent_path();
  if (!is_directory(folder))
    throw UsageError(std::format("there is no folder {} for the report", folder.string()));
}

BuiltProgram take_built_program(const ExecOptions& options, Device device) {
  const std::string& file = options.files[0];
  const std::string bytes = read_file(file);
  if (access(file.c_str(), X_OK) != 0)
    throw UsageError(file + " is neither a .cu, .cpp or .c file nor a program");
  if (options.files.size() > 1 || !options.nvcc_flags.empty())
    throw UsageError(file + " is built already; its own arguments go after --");
  if (!device.is_gpu() && bytes.find(".nv_fatbin") != std::string::npos &&
      bytes.find("libcudart.so") == std::string::npos) {
    throw Error(file +
                " has the CUDA runtime built in, so the simulator cannot take its place; build "
                "it again with \"warplens make\" or \"warplens nvcc\"");
  }
  return {file};
}

BuiltProgram build(const ExecOptions& options, ProgramSources sources, Device device) {
  if (!is_source_file(options.files[0])) return take_built_program(options, device);
  for (const std::string& file : options.files) {
    if (!is_source_file(file))
      throw UsageError(file +
                       " is no .cu, .cpp or .c file; the program's own arguments go after --");
  }
  // The other machine's library may be older.
  if (device.is_remote()) sources.flags.emplace_back("-Xcompiler=-static-libstdc++");
  BuiltProgram built = build_program(sources, target_capability(device), {});
  std::cerr << built.compiler_output;
  return built;
}

ProgramReport check_and_run_on_gpu(const ProgramRun& run, const sim::Options& options,
                                   Device device, ProgramPrinter& printer) {
  if (!options.checks) return run_on_gpu(run, device, {});
  ProgramRehearsal rehearsal = rehearse_program(run, options, {});
  ProgramReport& report = rehearsal.report;
  printer.summarise(report, true);
  if (!rehearsal.why_incomplete.empty())
    say("the rest was not checked, since " + rehearsal.why_incomplete);
  if (rehearsal.forbids_gpu()) {
    say("the program was not run on the GPU, since it faults; --device sim shows its output");
    report.exit = ExitStatus{.code = 1};
    return report;
  }
  say("running on " + device_name(device));
  const ProgramReport real = run_on_gpu(run, device, {});
  report.exit = real.exit;
  std::ranges::copy(real.findings, std::back_inserter(report.findings));
  return report;
}

}  // namespace

int exec(const ExecOptions& options, const std::string& device_name) {
  if (!options.report.empty()) expect_safe_report(options);
  if (options.prediction.samples_only && device_name != "auto" && device_name != "sim")
    throw UsageError("--sample is for the simulator, so its device is sim or auto");
  const Device device = device_for_program(options.prediction.samples_only ? "sim" : device_name);
  const ProgramSources sources{{options.files.begin(), options.files.end()}, options.nvcc_flags};
  const BuiltProgram built = build(options, sources, device);
  const auto conclude = [&](const ProgramReport& report) {
    if (options.report.empty()) return report.exit_code();
    Json document = program_to_json(report, sources, device);
    document["built"] = !built.executable.empty();
    write_file_atomically(options.report,
                          document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
    return report.exit_code();
  };
  ProgramReport report;
  if (built.executable.empty()) {
    say("the program does not build" + (built.advice.empty() ? "" : ": " + built.advice));
    report.exit = ExitStatus{.code = 1};
    return conclude(report);
  }

  const ProgramRun run{
      built.executable,
      built.ptx_capability,
      options.arguments,
      {.input = STDIN_FILENO},
      Seconds(options.deadline),
      is_source_file(sources.files[0]) ? sources.files[0].stem() : sources.files[0]};
  const sim::Options simulation{.checks = !options.no_checks && !options.prediction.samples_only,
                                .count = !options.report.empty(),
                                .instruction_budget = program_instruction_budget,
                                .predict = options.prediction};
  ProgramPrinter printer(sources);
  const DescendantKiller descendants;
  if (device.is_gpu()) {
    report = check_and_run_on_gpu(run, simulation, device, printer);
    printer.follow(report);
  } else {
    report = run_on_simulator(run, simulation,
                              [&](const ProgramReport& so_far) { printer.follow(so_far); }, {});
    printer.summarise(report, simulation.checks);
    ProgramPrinter::explain_predictions(report, options.prediction);
  }
  if (report.exit && report.exit->signal != 0) say("the program " + report.exit->describe());
  return conclude(report);
}

}  // namespace warplens::cli
