#include "worker/dispatcher.hpp"

#include <cstdlib>
#include <format>

#include "engine/resolve.hpp"

namespace warplens {
namespace {

Command simulator_command() {
  Command command = worker_command();
  const char* others = std::getenv("LD_PRELOAD");
  command.environment = {
      std::format("LD_PRELOAD={} {}", others == nullptr ? "" : others, sim::library_name)};
  return command;
}

}  // namespace

Dispatcher::Dispatcher() : simulator_(simulator_command(), true) {}

Report Dispatcher::run_or_throw(const Request& request, const CancelToken& cancel) {
  if (!request.device.is_simulator()) return engine_.run(request, cancel);

  Request forwarded = request;
  bool needs_gpu = false;
  for (Step& step : forwarded.steps) {
    step = resolve(step, request.device);
    if (find_version(step.operation, step.version).needs_gpu()) needs_gpu = true;
  }
  // To the worker, the simulator is its one GPU.
  forwarded.device = needs_gpu ? Device::gpu(0) : Device::cpu();
  if (!needs_gpu) return engine_.run(forwarded, cancel);

  Report report = request.reduce_to_take && std::holds_alternative<Image>(request.input)
                      ? reducer_.run(simulator_, forwarded, cancel)
                      : simulator_.run(forwarded, cancel);
  for (StepReport& step : report.steps) {
    if (step.simulated) step.device = Device::simulator();
  }
  return report;
}

}  // namespace warplens
