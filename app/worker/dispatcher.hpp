#pragma once

#include "engine/engine.hpp"
#include "worker/reducer.hpp"
#include "worker/worker.hpp"

namespace warplens {

/// Runs each request where its device is: in this process, or in a worker on the simulator.
class Dispatcher final : public Runner {
 public:
  Dispatcher();

  [[nodiscard]] const Worker& simulator() const { return simulator_; }

 private:
  Report run_or_throw(const Request& request, const CancelToken& cancel) override;

  Engine engine_;
  Worker simulator_;
  Reducer reducer_;
};

}  // namespace warplens
