// What the engine answers. The window and the commands show these, and measure nothing else.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/memory_region.hpp"
#include "engine/mismatch_pattern.hpp"
#include "engine/occupancy.hpp"
#include "engine/request.hpp"
#include "engine/samples.hpp"

namespace warplens {

struct StageTime {
  std::string name;
  Samples times;
};

/// Launches of one kernel in one geometry, as the CUDA runtime saw them.
struct KernelLaunch {
  std::string kernel;
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  int registers = 0;
  size_t shared_bytes = 0;
  int count = 1;
  Occupancy occupancy = {};
};

struct Verdict {
  enum class State : uint8_t {
    unchecked,
    checking,
    is_reference,
    matches,
    matches_sampled,  ///< The reference was worked out only for a part of the image.
    differs,
    no_reference,  ///< The only kernel of a plain file cannot be wrong.
  };

  State state = State::unchecked;
  std::string detail = {};  ///< Where and by how much it differs, or why it is unchecked.
  Image reference = {};     ///< The reference's picture, on the host.
  size_t wrong_output = 0;  ///< The first that differs.
  MismatchPlace place = MismatchPlace::scattered;
  std::optional<Point> first_wrong = {};

  [[nodiscard]] bool matches() const {
    return state == State::matches || state == State::matches_sampled;
  }
  [[nodiscard]] bool correct() const {
    return matches() || state == State::is_reference || state == State::no_reference;
  }
};

/// What a card would take for a version's own stages. Each launch also has a prediction.
struct PredictedTimes {
  std::string card;
  double microseconds = 0;
  std::vector<StageTime> stages;
};

/// What a run on the simulator adds to its report.
struct Simulated {
  sim::Observations seen;
  std::vector<MemoryRegion> regions;  ///< For naming the addresses of a trace.
  std::optional<Size> downscaled_from = {};
  /// For each pixel of `mapped_region`, its block as `Observations::owners` numbers them.
  Image owners = {};
  std::optional<PredictedTimes> predicted = {};

  [[nodiscard]] sim::Counts total() const {
    sim::Counts sum;
    for (const sim::LaunchCounts& launch : seen.launches) sum += launch.total;
    return sum;
  }
};

/// To be said wherever `Observations::used_tensor_cores` holds.
inline constexpr const char* tensor_fallback_note =
    "the tensor cores ran their fallback, the smaller shapes of compute capability 7.5";

/// Why a user's version is wrong, even if its outputs match.
struct Defect {
  std::string description;
  /// Whether it says all that matters about outputs that differ.
  bool explains_mismatch = false;
};

struct Inside {
  std::vector<Slide> stages;
  std::vector<Slide> steps;
};

struct StepReport {
  /// As it ran: `best`, the defaults and the block size are filled in.
  Step step;
  Device device;
  Size size;
  Image source;                ///< What the step was given.
  Image input;                 ///< What its kernels read: the source, converted.
  std::vector<Image> outputs;  ///< What they wrote.
  Image picture;               ///< A filter's result, with its alpha seen to.
  Illustration illustration;   ///< What stands for a primitive's.
  Summary summary;
  Inside inside;

  std::vector<StageTime> before;  ///< Upload and conversion, where they were needed.
  std::vector<StageTime> stages;  ///< The version's own.
  std::vector<StageTime> after;   ///< Restoring alpha, and download.
  Samples total;                  ///< Of the version's own stages.
  bool cold_cache = false;

  Cost cost;
  double copy_gigabytes_per_second = 0;
  std::vector<KernelLaunch> launches;
  int streams = 1;  ///< That were given launches. Only a plain file's `launch` can choose them.
  Verdict verdict;
  std::optional<Defect> defect;
  /// What may surprise the author of a plain kernel, but does not make it wrong.
  std::vector<std::string> warnings;
  /// Where this is set, the times are the simulator's own and say nothing of a GPU.
  std::optional<Simulated> simulated;
  /// Unless this is set too. Only a prediction was asked for, and all the times are predicted.
  bool is_prediction = false;

  [[nodiscard]] const Version& version() const {
    return find_version(step.operation, step.version);
  }
  /// Empty for a primitive that has a plot.
  [[nodiscard]] const Image& shown_picture() const {
    return picture.empty() ? illustration.picture : picture;
  }
  [[nodiscard]] double gigabytes_per_second() const {
    return warplens::gigabytes_per_second(cost.bytes, total.median());
  }

  [[nodiscard]] double share_of_copy() const {
    return gigabytes_per_second() / copy_gigabytes_per_second;
  }

  /// The simulator's first finding in words; empty if there is none.
  [[nodiscard]] std::string first_finding() const;

  /// Whether the survey of a plain kernel's output has made a difference to its picture. If not,
  /// further frames of a video can do without that survey, which takes longer than most kernels.
  [[nodiscard]] bool needs_survey() const { return !warnings.empty() || picture.transparent(); }

  /// For a report that is kept for its numbers.
  void drop_images() {
    source = input = picture = verdict.reference = {};
    illustration = {};
    outputs.clear();
  }
};

/// What a worker says of a version in a user's file, whose code never leaves it.
struct VersionDescription {
  std::string operation;
  std::string name;
  std::string idea;
  BlockSizes block_sizes;
  std::vector<std::string> stage_choices;
  Steps steps = Steps::hidden;
  std::string method;
  std::optional<plain::Signature> signature;
};

/// A message about a user's file.
struct Diagnostic {
  int line = 0;  ///< Zero where it is of none.
  bool is_error = false;
  std::string message;

  bool operator==(const Diagnostic&) const = default;
};

/// Why a run failed, for callers that act on it.
enum class Failure : uint8_t {
  other,
  cuda,                ///< A call of the CUDA runtime failed, or a kernel did on a GPU.
  overrun,             ///< A kernel strayed into the margins of its pictures.
  timeout,             ///< It passed its deadline.
  worker_ended,        ///< Its worker ended without an answer.
  segmentation_fault,  ///< The same, by SIGSEGV.
};

struct Report {
  enum class Status : uint8_t { done, declined, failed, cancelled };

  Status status = Status::done;
  Failure failure = Failure::other;
  std::string message = {};  ///< Why it is not done.
  std::string warning = {};  ///< What the user should know, however it ended.
  /// All that the simulator found, where a fault ended the run. Otherwise they are in the steps.
  std::vector<sim::Finding> findings = {};
  std::vector<StepReport> steps = {};
  // For a request that has no steps.
  std::vector<VersionDescription> user_versions = {};
  std::vector<Diagnostic> diagnostics = {};

  [[nodiscard]] bool done() const { return status == Status::done; }
  [[nodiscard]] bool lost_its_worker() const {
    return failure == Failure::worker_ended || failure == Failure::segmentation_fault;
  }
};

}  // namespace warplens
