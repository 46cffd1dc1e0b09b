#include "worker/dispatcher.hpp"

#include <cstdlib>
#include <format>

#include "engine/resolve.hpp"
#include "worker/remote_worker.hpp"

namespace warplens {
namespace {

/// For a request that names none, since a kernel cannot be waited for.
constexpr Seconds own_kernels_deadline{20};
constexpr Seconds time_to_find_a_fault{2};

}  // namespace

Command simulator_command() {
  Command command = worker_command();
  const char* others = std::getenv("LD_PRELOAD");
  command.environment = {
      std::format("LD_PRELOAD={} {}", others == nullptr ? "" : others, sim::library_name)};
  return command;
}

Dispatcher::Dispatcher() : simulator_(simulator_command(), true) {}

Report Dispatcher::run_or_throw(const Request& request, const CancelToken& cancel) {
  Request forwarded = request;
  bool needs_gpu = false;
  for (Step& step : forwarded.steps) {
    step = resolve(step, request.device);
    const Version& version = find_version(step.operation, step.version);
    if (version.needs_gpu()) needs_gpu = true;
    if (version.own) forwarded.own_kernels.push_back(*version.own);
  }
  if (request.device.is_simulator()) {
    if (needs_gpu) return simulate(forwarded, cancel);
    forwarded.device = Device::cpu();
  }
  if (!forwarded.own_kernels.empty()) return run_own_on_gpu(forwarded, cancel);
  if (!request.device.is_remote()) return engine_.run(forwarded, cancel);
  if (needs_gpu) return RemoteWorker::shared(request.device).run(forwarded, cancel);
  forwarded.device = Device::cpu();
  return engine_.run(forwarded, cancel);
}

Report Dispatcher::simulate(Request request, const CancelToken& cancel) {
  request.device = Device::gpu(0);  // To the worker, the simulator is its one GPU.
  Report report = request.reduce_to_take && std::holds_alternative<Image>(request.input)
                      ? reducer_.run(simulator_, request, cancel)
                      : simulator_.run(request, cancel);
  for (StepReport& step : report.steps) {
    if (step.simulated) step.device = Device::simulator();
  }
  if (report.status == Report::Status::failed && !request.own_kernels.empty()) simulator_.stop();
  return report;
}

Report Dispatcher::run_own_on_gpu(Request request, const CancelToken& cancel) {
  if (!request.deadline) request.deadline = own_kernels_deadline;
  if (!request.device.is_remote() && !gpu_worker_.is_connected()) {
    // Starting CUDA can take seconds, which are not the kernel's.
    gpu_worker_.run({.input = Size{1, 1}, .device = request.device, .steps = {{"grey"}}},
                    cancel.without_progress());
  }
  Report report = request.device.is_remote()
                      ? RemoteWorker::shared(request.device).run(request, cancel)
                      : gpu_worker_.run(request, cancel);
  if (report.status != Report::Status::failed) return report;
  gpu_worker_.stop();  // After a fault, CUDA works again only in a new process.
  if (report.overran || report.worker_is_gone || !report.message.starts_with("CUDA")) return report;

  // A GPU says only that something went wrong, and the simulator can say where.
  if (const auto* size = std::get_if<Size>(&request.input))
    request.input = find_operation(request.steps[0].operation).random_input(*size, 1);
  request.timing = {};
  request.simulation = {};
  request.inspect = Request::Inspect::nothing;
  request.reduce_to_take = time_to_find_a_fault;
  request.deadline = 10 * time_to_find_a_fault;
  const Report simulated = simulate(request, cancel);
  report.findings = simulated.findings;
  if (!simulated.findings.empty()) {
    report.message += ". On the simulator: " + simulated.message;
  } else if (simulated.done()) {
    report.message += ". The simulator, which may have taken a smaller picture, met no fault";
  }
  return report;
}

}  // namespace warplens
