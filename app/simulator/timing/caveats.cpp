#include "simulator/timing/caveats.hpp"

namespace warplens::sim {
namespace {

/// The share of the time that `amount(instruction, account)` cycles add up to.
double share_of_cycles(const Launch& launch, const Estimate& estimate, const auto& amount) {
  double cycles = 0;
  for (size_t place = 0; place < estimate.ledger.size(); ++place)
    cycles += amount(launch.machine_code->instructions[place], estimate.ledger[place]);
  return cycles / estimate.cycles;
}

bool stores_in_pieces(const Launch& launch, const Estimate& estimate) {
  return share_of_cycles(launch, estimate,
                         [](const MachineInstruction& instruction, const Account& account) {
                           const bool is_scattered = instruction.access == AccessKind::store &&
                                                     account.passes > 2.5 * account.fewest_passes;
                           return is_scattered ? account[Limit::l2] : 0;
                         }) > 0.5;
}

bool follows_loaded_addresses(const Launch& launch, const Estimate& estimate) {
  const double waiting = share_of_cycles(
      launch, estimate, [](const MachineInstruction& instruction, const Account& account) {
        return instruction.has_loaded_address && instruction.space != Space::shared ? account.waited
                                                                                    : 0;
      });
  return waiting > 0.75 * share_of_cycles(launch, estimate,
                                          [](const MachineInstruction&, const Account& account) {
                                            return account.waited;
                                          });
}

bool diverges_much(const Launch& launch) {
  uint64_t instructions = 0;
  uint64_t lanes = 0;
  for (const BlockRecording* block : launch.sample->queue) {
    instructions += block->recorded_instructions;
    lanes += block->active_lanes;
  }
  return 3 * lanes < 2 * instructions * std::min(launch.threads(), warp_size);
}

}  // namespace

std::vector<std::string> caveats_for(const Launch& launch, const Estimate& estimate,
                                     const BlockWork& work, Limit limit) {
  const bool waits = limit == Limit::latency || limit == Limit::too_few_blocks;
  const bool computes = limit >= Limit::issue && limit <= Limit::special_function;
  const std::array<std::pair<bool, const char*>, 9> kinds{{
      {launch.program->looks_back || launch.grid_barrier != 0,
       "Its blocks wait for one another, and that waiting is not predicted."},
      {share_of_cycles(launch, estimate,
                       [](const MachineInstruction&, const Account& account) {
                         return account[Limit::tensor_cores];
                       }) > 0,
       "It uses tensor cores, whose larger and faster shapes are not simulated."},
      {launch.machine_code->has_calls,
       "It calls printf, malloc, clock or a function that is not inlined, whose cost is not "
       "predicted."},
      {estimate.traffic.touches_host_memory,
       "It uses managed or pinned memory, which is taken to be on the card already."},
      {static_cast<double>(work.most_instructions) > 4 * work.mean(),
       "Its blocks differ much in their work, so the time depends on their order."},
      {stores_in_pieces(launch, estimate),
       "It stores small pieces far apart, whose cost varies with the pattern."},
      {waits && follows_loaded_addresses(launch, estimate),
       "It waits for addresses that come from memory, and the cache's hits among them are "
       "estimated."},
      {computes && diverges_much(launch),
       "Its warps diverge often, which costs a card more than is predicted."},
      {limit == Limit::texture,
       "It is limited by textures, whose filtering and layout are not modelled."},
  }};
  std::vector<std::string> caveats;
  for (const auto& [applies, sentence] : kinds) {
    if (applies && limit != Limit::launch_overhead) caveats.emplace_back(sentence);
  }
  return caveats;
}

}  // namespace warplens::sim
