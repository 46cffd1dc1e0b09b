#pragma once

#include <map>
#include <memory>

#include "engine/cancel_token.hpp"
#include "engine/checker.hpp"
#include "engine/gpu_run.hpp"
#include "engine/report.hpp"
#include "engine/thread_pool.hpp"

namespace warplens {

/// Request in, Report out. It is used by one thread, and never touches OpenGL or a file.
class Engine {
 public:
  /// Runs and times. What goes wrong is in the report, and nothing is thrown. The verdicts of a
  /// checked request are left `checking`, for a Checker.
  Report run(const Request& request, const CancelToken& cancel = {});

  /// The same, with the verdicts settled.
  Report run_and_check(const Request& request);

 private:
  /// The last input that a device was given, kept so that a slider does not upload at every move.
  struct StagedInput {
    Image source;
    Image input;
    std::string operation;
    double upload_microseconds = 0;
    double convert_microseconds = 0;
  };

  struct DeviceState {
    std::unique_ptr<GpuRun> gpu_run;
    StagedInput staged;
    double copy_gigabytes_per_second = 0;
  };

  Image input_of(const Request& request);
  DeviceState& state_of(Device device);
  void stage_input(StepReport& report, const Image& source, bool upload_again);
  StepReport run_step(const Request& request, const Step& step, const Image& source,
                      const CancelToken& cancel);
  double copy_rate(Device device);

  ThreadPool pool_{usable_cores()};
  std::map<Device, DeviceState> devices_;
  std::pair<const Operation*, Image> random_input_;
  Checker checker_;
};

}  // namespace warplens
