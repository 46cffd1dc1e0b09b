#include "simulator/timing/sampled_run.hpp"

#include <algorithm>
#include <set>

#include "simulator/executor/block.hpp"

namespace warplens::sim {
namespace {

/// After so many instructions, blocks are run only as far as they are recorded.
constexpr uint64_t affordable_instructions = 3'000'000;

class SampleRunner {
 public:
  SampleRunner(const Launch& launch, const Watcher& watcher)
      : launch_(&launch), watcher_(&watcher), block_(launch) {}

  SampledRun run() {
    Sample& sample = *launch_->sample;
    // Blocks that take their tiles from a counter, or that wait for one another, must go in order.
    if (launch_->program->looks_back) {
      for (const auto& [number, recording] : sample.recordings) run_block(number);
    }
    bool is_cut = false;
    uint64_t events = 0;
    for (size_t rank = 0; rank < sample.queue.size(); ++rank) {
      if (rank >= sample.resident && (is_cut || events >= Sample::most_events)) break;
      run_block(sample.queue[rank]->number);
      events += sample.queue[rank]->events;
      is_cut = is_cut || sample.queue[rank]->is_cut;
    }
    if (is_cut) sample.neighbourhoods.resize(1);
    for (const Neighbourhood& around : sample.neighbourhoods) run_neighbourhood(around);
    for (const auto& [number, recording] : sample.recordings) {
      if (can_afford_another()) run_block(number);
    }
    for (const uint64_t number : sample.further) {
      const BlockWork& work = made_.outcome.work;
      if (work.blocks >= Sample::fewest_looked_at &&
          work.instructions > affordable_instructions / 8)
        break;
      if (can_afford_another()) run_block(number);
    }
    std::ranges::sort(made_.finished);
    made_.outcome.findings = block_.observers.findings.by_line();
    return std::move(made_);
  }

 private:
  [[nodiscard]] bool can_afford_another() const {
    const BlockWork& work = made_.outcome.work;
    return work.instructions + work.most_instructions <= affordable_instructions;
  }

  void run_neighbourhood(const Neighbourhood& around) {
    run_block(around.centre->number);
    for (const auto& side : {around.before, around.after}) {
      for (const BlockRecording* neighbour : side) {
        if (neighbour != nullptr) run_block(neighbour->number);
      }
    }
  }

  void run_block(uint64_t number) {
    if (made_.outcome.abandoned || !started_.insert(number).second) return;
    const bool runs_to_end = can_afford_another();
    const BlockRecording* recording = launch_->sample->find(number);
    block_.start(number, nullptr);
    Block::Progress progress = Block::Progress::working;
    while (progress == Block::Progress::working && (runs_to_end || !recording->is_cut)) {
      progress = block_.advance();
      if (++turns_ % 64 == 0 && !(*watcher_)(0)) {
        made_.outcome.abandoned = true;
        return;
      }
    }
    block_.printed.clear();
    if (progress == Block::Progress::faulted) made_.outcome.fault = block_.fault();
    if (progress == Block::Progress::finished) {
      made_.finished.push_back(number);
      made_.outcome.work.add({1, block_.instructions_run(), block_.instructions_run()});
    } else {
      made_.has_left_any_unfinished = true;
    }
  }

  const Launch* launch_;
  const Watcher* watcher_;
  Block block_;
  std::set<uint64_t> started_;
  unsigned turns_ = 0;
  SampledRun made_;
};

}  // namespace

SampledRun run_sample(const Launch& launch, const Watcher& watcher) {
  return SampleRunner(launch, watcher).run();
}

}  // namespace warplens::sim
