// What the engine is asked to do. The window and the commands build these, and nothing else.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/catalogue.hpp"
#include "simulator/control.hpp"

namespace warplens {

using Seconds = std::chrono::duration<double>;

/// Versions by the name of their operation.
using StageVersions = std::map<std::string, std::string, std::less<>>;

struct Step {
  std::string operation;
  std::string version = std::string(best_version);
  Arguments arguments = {};  ///< Any that are missing take their defaults.
  StageVersions stage_versions = {};
  int block_size = 0;     ///< Zero for the version's own choice.
  uint64_t revision = 0;  ///< Of the text of a user's own version. `resolve` fills it in.

  bool operator==(const Step&) const = default;
};

struct Timing {
  int samples = 1;
  /// No further sample starts once this much time has gone on a step.
  Seconds budget{1};
  /// An untimed run first, on a GPU. Without one, the time includes loading the kernels.
  bool warm_up = true;
  /// Overwrite the GPU's L2 cache before each sample.
  bool cold_cache = true;
  /// Upload the input even if the GPU has it, for a fresh time.
  bool upload_again = false;
  /// Also report the launches and the device's copy rate.
  bool explain = false;
  /// A CPU version that is still running after this long is given up as too slow.
  std::optional<Seconds> limit = {};
  /// For a CPU version. Zero for every core.
  int cpu_threads = 0;
};

/// One run, whose time means little.
inline constexpr Timing for_result_only{.warm_up = false, .cold_cache = false};

/// What looks for mistakes in a version.
struct Checks {
  /// Compare the outputs with those of the reference.
  bool reference = false;
  /// Fill outputs and scratch with rubbish before such a run. That would hide reads of
  /// uninitialised memory from compute-sanitizer, so it can be turned off.
  bool poison = true;
  /// For a user's filter: count the pixels that it never writes, as its `defect`. This may take a
  /// second run. Not with `reference`, whose verdict says the same.
  bool unwritten_pixels = false;
  /// Try a user's code on the simulator before a GPU runs it. Turn this off only for work that has
  /// just run there.
  bool rehearsal = true;
};

/// What the report holds besides the outputs and the times.
struct Results {
  enum class Inspect : uint8_t { nothing, stages, steps };

  /// Bring the last picture to the host.
  bool download = false;
  /// Free each image on the way to the last picture as soon as possible. A worker then sends back
  /// only that one. Not with `Checks::reference`.
  bool spare_memory = false;
  /// From a worker: send no images back.
  bool times_only = false;
  /// Make a primitive's picture or plot, and a filter's summary.
  bool illustrate = false;
  /// Fill the report's `inside`. The times then mean nothing.
  Inspect inspect = Inspect::nothing;
};

/// What matters only on the simulator.
struct Simulation {
  sim::Options options = {};
  /// Note which block made each pixel.
  bool map_blocks = false;
  /// Downscale an image that would take much longer than this.
  std::optional<Seconds> time_budget = {};
  /// Then also scale distances such as a blur's radius, so that the picture looks as the whole
  /// would. The counts are then those of other settings.
  bool scales_distances = false;
  /// The name of a shipped card, in place of the one that the whole program has chosen.
  std::string card = {};
  /// A fault is then only a finding, and the outputs are as far as the run came.
  bool survives_faults = false;

  /// Whether the times are all that is wanted, so that the report has no images.
  [[nodiscard]] bool only_predicts() const {
    return options.predict && options.predict->samples_only;
  }
};

struct Request {
  /// An image, or the size at which to make the first step's seeded random input.
  std::variant<Image, Size> input;
  /// Where GPU versions run, and what `best` means. CPU versions run on the CPU regardless.
  Device device;
  /// Each takes the picture of the one before, where it lies.
  std::vector<Step> steps;
  /// For a worker, which loads these first. With no steps, it only describes their versions.
  std::vector<UserCode> user_code = {};

  Timing timing = {};
  Checks checks = {};
  Results results = {};
  Simulation simulation = {};
  /// In a worker: the run fails if it is still going after this long.
  std::optional<Seconds> deadline = {};
};

}  // namespace warplens
