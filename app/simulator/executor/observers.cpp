#include "simulator/executor/observers.hpp"

#include <atomic>
#include <format>

#include "simulator/address_spaces.hpp"
#include "simulator/debug/flow_recorder.hpp"
#include "simulator/debug/step_recorder.hpp"
#include "simulator/timing/sample.hpp"

namespace warplens::sim {
namespace {

/// Given a bit for each of a lane's bytes that was never written: the first that is a fault, or
/// -1. A wide read may carry a structure's padding, or a member that is not wanted.
int first_bad_byte(unsigned unwritten, int bytes, int elements, unsigned computed) {
  if (std::popcount(unwritten) == bytes) return 0;
  const int each = bytes / elements;
  for (const int element : EachLane{computed}) {
    if (std::countr_one(unwritten >> (element * each)) >= each) return element * each;
  }
  return -1;
}

}  // namespace

Observers::Observers(const Launch& launch, BlockMemory& memory)
    : findings(launch), barrier_check(launch, findings), launch_(&launch), memory_(&memory) {
  if (launch.shadows != nullptr) race_check.emplace(launch, memory, findings);
  if (launch.footprint != FootprintOf::nothing) footprint.emplace(*launch.program);
  if (launch.options.count) counter.emplace(*launch.program);
}

Observers::~Observers() = default;

void Observers::start_block(uint64_t number, Trace* trace) {
  block_ = number;
  findings.start_block(number);
  barrier_check.start_block();
  if (race_check) race_check->order.start_block(number);
  tracer_.reset();
  if (trace != nullptr) tracer_.emplace(*trace, *memory_);
  recorder_.reset();
  if (BlockRecording* recording =
          launch_->sample == nullptr ? nullptr : launch_->sample->find(number))
    recorder_.emplace(*recording, *launch_);
  steps.reset();
  if (trace != nullptr && launch_->program->source_map) {
    trace->recording = std::make_shared<Recording>();
    steps = std::make_unique<StepRecorder>(*trace->recording, *launch_, *memory_);
  }
  if (launch_->flow != nullptr)
    flow_ = std::make_unique<BlockFlow>(*launch_->flow, *launch_, *memory_, number);
  want_accesses_ = counter || tracer_ || recorder_ || flow_ || launch_->options.watch;
}

void Observers::end_round(const Access* failed) const {
  if (!steps) return;
  if (failed != nullptr) steps->note_failed_access(*failed);
  steps->end_step();
}

[[gnu::noinline]] void Observers::show_to_debugger(const Instruction& instruction, int warp,
                                                   LaneMask lanes) {
  if (steps) steps->note_instruction(instruction, warp, lanes);
  if (flow_) flow_->note_instruction(instruction, warp, lanes);
}

[[gnu::noinline]] void Observers::on_shuffle(const Instruction& instruction, int warp,
                                             LaneMask lanes, std::span<const int> sources,
                                             std::span<const uint32_t> values) {
  if (steps) steps->note_shuffle(instruction, warp, lanes, sources, values);
  if (flow_) flow_->note_shuffle(instruction, warp, lanes, sources);
}

void Observers::start_round() {
  if (!recorder_ || !recorder_->is_full()) return;
  recorder_.reset();
  want_accesses_ = counter || tracer_ || flow_ || launch_->options.watch;
}

// A flattened handler in the same unity file would otherwise take in all of std::format.
[[gnu::noinline]] void Observers::check_written(const Instruction& instruction,
                                                const RegionAccess& access, int warp,
                                                LaneMask lanes, int elements, unsigned computed) {
  if (!launch_->options.checks) return;
  const Region& region = *access.region;
  for (const int lane : EachLane{lanes}) {
    const size_t first = region.first + access.offsets[lane];
    if (region.written->are_marked(first, access.bytes)) continue;
    unsigned unwritten = 0;
    for (int i = 0; i < access.bytes; ++i)
      unwritten |=
          region.written->is_unwritten(region.data - region.first, first + i) ? 1U << i : 0;
    const int byte = first_bad_byte(unwritten, access.bytes, elements, computed);
    if (byte < 0) continue;
    if (region.allocation != nullptr) region.allocation->was_read_unwritten = true;
    findings.add(Finding::Kind::uninitialised, instruction, warp * warp_size + lane, [&] {
      return std::format("{} of {}, which {} has written yet", noun_for(instruction.access),
                         memory_->describe(region, access.offsets[lane] + byte),
                         region.space == Space::shared ? "no thread" : "nothing");
    });
    return;
  }
}

[[gnu::noinline]] void Observers::on_access(const Instruction& instruction, const Access& access) {
  if (access.space != Space::generic) {
    on_access_in_one_space(instruction, access);
    return;
  }
  Access part = access;
  for (LaneMask left = access.lanes; left != 0; left &= ~part.lanes) {
    part.space = space_of(access.addresses[first_lane(left)]);
    part.lanes = 0;
    for (const int lane : EachLane{left}) {
      if (space_of(access.addresses[lane]) != part.space) continue;
      part.lanes |= lane_bit(lane);
      part.addresses[lane] -= window_of(part.space);
    }
    on_access_in_one_space(instruction, part);
  }
}

void Observers::on_access_in_one_space(const Instruction& instruction, const Access& access) {
  if (counter) counter->count_access(instruction, access);
  if (tracer_) tracer_->note_access(instruction, access);
  if (recorder_) recorder_->note_access(instruction, access);
  if (steps) steps->note_access(instruction, access);
  if (flow_) flow_->note_access(instruction, access);
  if (launch_->options.watch) note_owner(*launch_->options.watch, access);
}

void Observers::note_owner(const Watch& watch, const Access& access) const {
  if (watch.reads != (access.kind == AccessKind::load)) return;
  const auto owner = static_cast<uint32_t>(launch_->blocks_before + block_ + 1);
  for (const int lane : EachLane{access.lanes}) {
    const uint64_t first = access.addresses[lane] - watch.address;
    if (first >= watch.bytes) continue;
    for (uint64_t byte = first; byte < first + access.bytes; byte += watch.element_bytes)
      std::atomic_ref(launch_->owners[byte / watch.element_bytes])
          .store(owner, std::memory_order_relaxed);
  }
}

void Observers::on_barrier(const Instruction& barrier) {
  barrier_check.release();
  if (race_check) race_check->order.pass_barrier();
  if (counter) counter->count_barrier(barrier);
  if (tracer_) tracer_->note_barrier(barrier);
  if (steps) steps->note_barrier();
  if (flow_) flow_->note_barrier();
}

}  // namespace warplens::sim
