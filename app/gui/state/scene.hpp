#pragma once

#include <map>
#include <string>

#include "engine/request.hpp"

namespace warplens::gui {

/// What the user has chosen to run. Each filter remembers its own choices.
class Scene {
 public:
  bool live = true;
  bool cold_cache = true;
  bool force_host_copy = false;

  /// Choosing the CPU also puts each filter on its best version there.
  void choose_device(Device device);
  void choose_operation(const std::string& name) { operation_ = name; }
  /// Sets a parameter of any operation.
  void set_argument(const std::string& operation, const std::string& name, Value value);
  /// Takes over a whole step, and makes its filter the current one.
  void adopt(const Step& step);
  void choose_version(const Version& version);
  void choose_block_size(int threads) { choices().block_size = threads; }
  void choose_stage_version(const std::string& stage, const std::string& version);
  void set_argument(const std::string& name, Value value) {
    choices().arguments[name] = std::move(value);
  }

  [[nodiscard]] Device device() const { return device_; }
  /// Without a GPU, a CUDA version goes to the simulator.
  [[nodiscard]] Device device_for(const Version& version) const;
  [[nodiscard]] bool is_simulated() const { return version().needs_gpu() && !device_.is_gpu(); }
  [[nodiscard]] const Operation& operation() const { return find_operation(operation_); }
  /// Resolved, and always legal: a choice that does not apply on this device lies dormant.
  [[nodiscard]] Step step() const;
  /// The current arguments with another version, at its own block size.
  [[nodiscard]] Step step_for(const Version& version) const;
  [[nodiscard]] const Version& version() const;
  /// What a drag on the picture sets: a point if the operation has one, or else an image.
  [[nodiscard]] const Parameter* dragged_parameter() const;

 private:
  Step& choices() { return choices_.try_emplace(operation_, Step{operation_}).first->second; }
  [[nodiscard]] Step chosen() const;

  Device device_;
  std::string operation_ = "blur";
  std::map<std::string, Step> choices_;
};

}  // namespace warplens::gui
