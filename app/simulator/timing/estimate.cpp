#include "simulator/timing/estimate.hpp"

#include <utility>

#include "simulator/timing/assumptions.hpp"
#include "simulator/timing/multiprocessor.hpp"

namespace warplens::sim {
namespace {

double cycles_per_instruction(const Replay::Mark& from, const Replay::Mark& to) {
  return (to.cycle - from.cycle) / std::max(to.work - from.work, 1.0);
}

class Estimator {
  using Blocks = std::span<const BlockRecording* const>;
  /// A block with so many times the work of another runs other code.
  static constexpr uint64_t far_more = 8;

 public:
  Estimator(const Launch& launch, const Sample& sample, const BlockWork& work,
            const cards::Card& card, L2Contents& cache)
      : launch_(&launch),
        card_(&card),
        work_(work),
        blocks_(static_cast<double>(volume(launch.grid))),
        own_blocks_(sample.per_multiprocessor),
        resident_(sample.resident) {
    // A later wave is of use only if it and all before it are whole.
    bool is_whole = true;
    uint64_t events = 0;
    for (const BlockRecording* block : sample.queue) {
      is_whole = is_whole && !block->is_cut && events < Sample::most_events;
      events += block->events;
      if (block->warps.empty() || (queue_.size() >= resident_ && !is_whole)) break;
      queue_.push_back(block);
    }
    longest_ = *std::ranges::max_element(queue_, {}, &BlockRecording::recorded_instructions);
    for (const auto& [number, block] : sample.recordings) {
      if (block.recorded_instructions > far_more * longest_->recorded_instructions)
        longest_ = &block;
    }
    set_aside_unrecorded_work();
    made_.resident_blocks = resident_;
    made_.traffic =
        traffic_of(launch, sharing_in(sample, *launch.machine_code, work_.mean()), card, cache);
    made_.traffic.hot_spot = hot_spot_of(launch, queue_, work_.mean() * blocks_, card);
  }

  Estimate run() {
    if (queue_.size() >= 3 * resident_ || queue_.size() == own_blocks_) {
      replay_many_waves();
    } else {
      replay_one_wave();
    }
    allow_for_longest_block();
    allow_for_whole_card();
    allow_for_unrecorded_work();
    return std::move(made_);
  }

 private:
  /// Blocks with far more work than any recorded one run other code, so the recorded blocks' use of
  /// memory must not be scaled up to them.
  void set_aside_unrecorded_work() {
    BlockWork recorded;
    for (const BlockRecording* block : queue_) {
      if (block->is_cut) return;
      recorded.add({1, block->recorded_instructions, block->recorded_instructions});
    }
    if (work_.most_instructions < far_more * recorded.most_instructions) return;
    with_unrecorded_ = std::exchange(work_, recorded);
  }

  /// Nothing is known of those instructions but their number, so they are taken for arithmetic.
  void allow_for_unrecorded_work() {
    if (!with_unrecorded_) return;
    const double issuing = std::max(with_unrecorded_->mean() - work_.mean(), 0.0) *
                           static_cast<double>(own_blocks_) / schedulers;
    const double alone = static_cast<double>(with_unrecorded_->most_instructions) /
                         launch_->warps() * card_->latency.arithmetic;
    const double cycles = std::max(made_.cycles + issuing, alone);
    made_.is_mostly_unrecorded = cycles > 2 * made_.cycles;
    made_.cycles = cycles;
  }

  Replay replay_of(Blocks blocks, double sharers) {
    return replay(*launch_, blocks, resident_, sharers, made_.traffic, *card_, schedules_);
  }

  [[nodiscard]] double sharers() const { return blocks_ / static_cast<double>(own_blocks_); }

  /// The cycles that blocks which start together would take, if they had so many instructions.
  static double stretched(const Replay& replayed, Blocks blocks, double instructions) {
    if (std::ranges::none_of(blocks, &BlockRecording::is_cut) ||
        instructions < replayed.instructions)
      return replayed.cycles * instructions / replayed.instructions;
    return replayed.cycles + (instructions - replayed.instructions) *
                                 cycles_per_instruction(replayed.steady[0], replayed.steady[1]);
  }

  void replay_many_waves() {
    // The last wave is as full as the real one.
    if (queue_.size() < own_blocks_)
      queue_.resize(queue_.size() -
                    (queue_.size() + resident_ - own_blocks_ % resident_) % resident_);
    const Replay replayed = replay_of(queue_, sharers());
    const double instructions = work_.mean() * static_cast<double>(own_blocks_);
    if (queue_.size() == own_blocks_) {
      made_.cycles = stretched(replayed, queue_, instructions);
    } else {
      // The rate is taken over whole waves, from the second until no block is left to start.
      const size_t last = queue_.size() - 1;
      const size_t waves = std::max<size_t>(last / resident_ - 1, 1);
      made_.cycles = replayed.cycles +
                     (instructions - replayed.instructions) *
                         cycles_per_instruction(replayed.block_starts[last - waves * resident_],
                                                replayed.block_starts[last]);
    }
    keep_ledger(replayed, instructions);
  }

  void replay_one_wave() {
    queue_.resize(std::min(queue_.size(), resident_));
    const auto wave_of = [&](size_t count) {
      const Blocks blocks = Blocks(queue_).first(std::min(count, queue_.size()));
      const Replay replayed = replay_of(blocks, sharers());
      if (made_.ledger.empty())
        keep_ledger(replayed, work_.mean() * static_cast<double>(own_blocks_));
      return stretched(replayed, blocks, work_.mean() * static_cast<double>(count)) +
             card_->overhead.block_cycles;
    };
    const uint64_t whole_waves = own_blocks_ / resident_;
    made_.cycles = static_cast<double>(whole_waves) * wave_of(resident_);
    if (own_blocks_ % resident_ > 0) made_.cycles += wave_of(own_blocks_ % resident_);
  }

  void keep_ledger(const Replay& replayed, double instructions) {
    const double factor = instructions / replayed.instructions;
    made_.ledger = replayed.ledger;
    for (Account& account : made_.ledger) {
      for (double& cycles : account.busy) cycles *= factor;
    }
    // The replay also sees what a block reads again after the cache has lost it.
    made_.traffic.moved_bytes =
        std::max(made_.traffic.moved_bytes, 0.8 * replayed.dram_bytes * factor * sharers());
  }

  void allow_for_longest_block() {
    const bool knows_longest =
        with_unrecorded_ && longest_->recorded_instructions > work_.most_instructions;
    const auto longest =
        static_cast<double>((knows_longest ? *with_unrecorded_ : work_).most_instructions);
    if (longest < 1.25 * work_.mean()) return;
    const Blocks block(&longest_, 1);
    const double alone = stretched(replay_of(block, 1), block, longest);
    made_.waits_for_longest_block = alone > 2 * made_.cycles;
    made_.cycles = std::max(made_.cycles, alone);
  }

  void allow_for_whole_card() {
    const double gigahertz = card_->limits.megahertz / 1000.0;
    made_.cycles = std::max({made_.cycles, made_.traffic.nanoseconds * gigahertz,
                             made_.traffic.hot_spot.nanoseconds * gigahertz});
    Account total;
    for (const Account& account : made_.ledger) {
      for (size_t unit = 0; unit < unit_count; ++unit) total.busy[unit] += account.busy[unit];
    }
    made_.cycles =
        std::max({made_.cycles, total[Limit::single_precision], total[Limit::tensor_cores]});
    double sum = 0;
    for (const double busy :
         {total[Limit::issue], total[Limit::integer], total[Limit::special_function],
          total[Limit::double_precision], total[Limit::l1] + total[Limit::shared_memory],
          total[Limit::texture], total[Limit::l2], total[Limit::dram]})
      sum += std::pow(busy, assumed::overlap_norm);
    made_.cycles = std::max(made_.cycles, std::pow(sum, 1 / assumed::overlap_norm));
  }

  const Launch* launch_;
  const cards::Card* card_;
  BlockWork work_;
  std::optional<BlockWork> with_unrecorded_;
  double blocks_;
  uint64_t own_blocks_;
  uint64_t resident_;
  std::vector<const BlockRecording*> queue_;
  const BlockRecording* longest_ = nullptr;
  Schedules schedules_;
  Estimate made_;
};

}  // namespace

Estimate estimate_time(const Launch& launch, const Sample& sample, const BlockWork& work,
                       const cards::Card& card, L2Contents& cache) {
  return Estimator(launch, sample, work, card, cache).run();
}

}  // namespace warplens::sim
