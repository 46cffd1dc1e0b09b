#include "simulator/executor/grid.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "simulator/executor/block.hpp"
#include "simulator/executor/helper_threads.hpp"
#include "simulator/executor/printed_text.hpp"

namespace warplens::sim {
namespace {

using Clock = std::chrono::steady_clock;

constexpr uint64_t no_place = UINT64_MAX;

/// A block's place is its position in the order of starting, and its number is that in the grid.
class Grid {
 public:
  Grid(const Launch& launch, const Watcher& watcher, Trace* trace)
      : launch_(&launch),
        watcher_(&watcher),
        trace_(trace),
        is_chained_(launch.program->looks_back),
        end_(volume(launch.grid)),
        findings_(launch),
        printed_(launch) {
    if (trace != nullptr) {
      const auto [x, y, z] = trace->choice.block;
      followed_ = in_order(x + launch.grid[0] * (y + uint64_t{launch.grid[1]} * z));
      next_ = is_chained_ ? 0 : followed_;
      if (launch.grid_barrier == 0) end_ = followed_ + 1;
    }
    // How far a block looks back depends on the others' pace, and counts should not. Nor should the
    // data from which later launches are predicted.
    const bool is_predicted = launch.machine_code != nullptr;
    const bool only_predicts =
        is_predicted && launch.options.predict.value_or(PredictionOptions{}).samples_only;
    const bool in_turn =
        launch.grid_barrier == 0 && ((is_chained_ && (launch.options.count || is_predicted)) ||
                                     (only_predicts && launch.program->depends_on_pace()));
    cores_ =
        in_turn || launch.flow != nullptr ? 1 : std::min<uint64_t>(usable_cores(), end_ - next_);
    if (!is_chained_) batch_ = std::clamp<uint64_t>((end_ - next_) / (16 * cores_), 1, 32);
  }

  GridOutcome run() {
    share_among_cores(cores_, [this] { serve(); });
    if (failure_) std::rethrow_exception(failure_);
    outcome_.findings = findings_.by_line();
    for (const auto& [line, counts] : counts_) outcome_.lines.push_back({line, counts});
    outcome_.printed = printed_.whole();
    outcome_.printed_lines = printed_.lines();
    outcome_.omitted_lines = printed_.omitted_lines();
    return std::move(outcome_);
  }

 private:
  struct Resident {
    Block* block;
    uint64_t place;
  };

  /// What one core is running.
  struct Core {
    std::deque<Block> blocks;
    std::vector<Block*> spare;
    std::vector<Resident> residents;
    uint64_t next = 0;  ///< Of the places that it has taken.
    uint64_t end = 0;
    uint64_t finished = 0;  ///< Since it last said so.
    BlockWork work;
    unsigned turns = 0;
    bool is_working = true;
  };

  /// Turns a place into a number, or a number into a place.
  [[nodiscard]] uint64_t in_order(uint64_t index) const {
    return launch_->is_reversed ? volume(launch_->grid) - 1 - index : index;
  }

  void serve() {
    Core core;
    ++working_cores_;
    try {
      while (!core.residents.empty() || start_block(core)) run_residents(core);
      const std::scoped_lock lock(mutex_);
      outcome_.work.add(core.work);
      for (const Block& block : core.blocks) {
        findings_.merge(block.observers.findings);
        if (block.observers.counter) block.observers.counter->add_to(counts_);
        if (block.observers.footprint) block.observers.footprint->add_to(outcome_.footprint);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
      end_ = 0;
    }
    set_working(core, false);
  }

  void set_working(Core& core, bool is_working) {
    if (std::exchange(core.is_working, is_working) != is_working)
      working_cores_ += is_working ? 1 : -1;
  }

  /// Returns false if none is left.
  bool start_block(Core& core) {
    // Blocks that look back take their first steps one at a time. If they take tiles from a
    // counter, each then gets the same tile in every run, and waits only for earlier places.
    std::unique_lock starting(start_mutex_, std::defer_lock);
    if (is_chained_) starting.lock();
    if (core.next == core.end) {
      finished_ += std::exchange(core.finished, 0);
      core.next = next_.fetch_add(batch_);
      core.end = core.next + batch_;
    }
    if (core.next >= end_) return false;
    set_working(core, true);
    if (std::ranges::binary_search(launch_->finished_blocks, in_order(core.next))) {
      ++core.next;
      return true;
    }
    if (core.spare.empty()) core.spare.push_back(&core.blocks.emplace_back(*launch_));
    const Resident resident{core.spare.back(), core.next++};
    resident.block->start(in_order(resident.place), resident.place == followed_ ? trace_ : nullptr);
    if (advance(core, resident) < Block::Progress::finished) {
      core.spare.pop_back();
      core.residents.push_back(resident);
    }
    return true;
  }

  Block::Progress advance(Core& core, Resident resident) {
    Block& block = *resident.block;
    const Block::Progress progress =
        resident.place < end_ ? block.advance() : Block::Progress::finished;
    if (progress == Block::Progress::faulted) end_at_fault(resident.place, block.fault());
    if (progress == Block::Progress::finished) {
      ++core.finished;
      core.work.add({1, block.instructions_run(), block.instructions_run()});
    }
    if (!block.printed.empty()) keep_printed(resident.place, block);
    if (core.turns++ % 16 == 0 && Clock::now() > next_watch_.load()) call_watcher();
    return progress;
  }

  /// Gives each a turn.
  void run_residents(Core& core) {
    bool is_working = core.residents.empty();
    uint64_t spent = 0;
    std::erase_if(core.residents, [&](Resident resident) {
      const uint64_t before = resident.block->instructions_run();
      const Block::Progress progress = advance(core, resident);
      spent += resident.block->instructions_run() - before;
      if (progress != Block::Progress::waiting) is_working = true;
      if (progress >= Block::Progress::finished) core.spare.push_back(resident.block);
      return progress >= Block::Progress::finished;
    });
    set_working(core, is_working);
    if (is_working) return;
    if (working_cores_ > 0) {
      std::this_thread::yield();
    } else if (!start_more_blocks(core)) {
      core.residents.front().block->charge(spent);
    }
  }

  /// All blocks that run are waiting, perhaps for ones that a GPU would have started too.
  bool start_more_blocks(Core& core) {
    const size_t before = core.residents.size();
    bool has_started = false;
    // That order is for finding kernels that count on the GPU's choice of which blocks to start.
    const uint64_t most =
        launch_->is_reversed && launch_->grid_barrier == 0 ? 1 : launch_->most_resident;
    for (size_t i = 0; i <= before / 4 && core.residents.size() < most; ++i) {
      if (start_block(core)) has_started = true;
    }
    return has_started;
  }

  /// Earlier blocks run on, so that the fault reported is the same every time.
  void end_at_fault(uint64_t place, Finding::Kind kind) {
    const std::scoped_lock lock(mutex_);
    if (place >= end_) return;
    end_ = place;
    outcome_.fault = kind;
  }

  void keep_printed(uint64_t place, Block& block) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [thread, text] : block.printed)
      printed_.add(place, in_order(place), thread, text);
    block.printed.clear();
  }

  void call_watcher() {
    const std::scoped_lock lock(mutex_);
    next_watch_ = Clock::now() + std::chrono::milliseconds(10);
    if (!*watcher_ || (*watcher_)(finished_ * launch_->threads())) return;
    end_ = 0;
    outcome_.abandoned = true;
  }

  const Launch* launch_;
  const Watcher* watcher_;
  Trace* trace_;
  bool is_chained_;
  uint64_t followed_ = no_place;
  size_t cores_ = 1;
  uint64_t batch_ = 1;  ///< How many places a core takes at once.
  std::atomic<uint64_t> next_ = 0;
  std::atomic<uint64_t> finished_ = 0;
  std::atomic<int> working_cores_ = 0;
  alignas(64) std::atomic<uint64_t> end_;  ///< No block from this place on is wanted.
  std::mutex start_mutex_;
  std::atomic<Clock::time_point> next_watch_;

  std::mutex mutex_;
  GridOutcome outcome_;
  Findings findings_;
  std::map<int, Counts> counts_;
  PrintedText printed_;
  std::exception_ptr failure_;
};

}  // namespace

GridOutcome run_grid(const Launch& launch, const Watcher& watcher, Trace* trace) {
  return Grid(launch, watcher, trace).run();
}

}  // namespace warplens::sim
