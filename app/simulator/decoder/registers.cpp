#include "simulator/decoder/registers.hpp"

#include <algorithm>
#include <set>

#include "simulator/decoder/flow_graph.hpp"

namespace warplens::sim {
namespace {

struct Lifetime {
  size_t block = BasicBlock::none;  ///< Where it is first named.
  size_t last_use = 0;
  bool is_temporary = false;
  bool is_computed_with = false;
};

std::vector<Lifetime> lifetimes_of(const Program& program, size_t register_count) {
  std::vector<Lifetime> lifetimes(register_count);
  for (const BasicBlock& block : basic_blocks_of(program.code)) {
    for (size_t i = block.begin; i < block.end; ++i) {
      const auto note = [&](Slot number, bool overwrites) {
        Lifetime& life = lifetimes[number];
        if (life.block == BasicBlock::none) life = {block.begin, i, overwrites};
        if (life.block != block.begin) life.is_temporary = false;
        life.last_use = i;
      };
      const Instruction& instruction = program.code[i];
      if (instruction.guard != no_slot) note(instruction.guard, false);
      for (size_t k = instruction.slot_count; k-- > 0;) {
        const bool is_result = k < instruction.result_count;
        const bool is_stored = instruction.access == AccessKind::store && k > 0;
        note(instruction.slots[k], is_result && instruction.guard == no_slot);
        lifetimes[instruction.slots[k]].is_computed_with |= !is_result && !is_stored;
      }
    }
  }
  for (const Preset& preset : program.presets) lifetimes[preset.slot].is_temporary = false;
  for (const uint32_t place : program.hoisted) {
    for (const Slot result : program.code[place].results()) lifetimes[result].is_temporary = false;
  }
  return lifetimes;
}

void note_use_of_results(Instruction& instruction, size_t place,
                         const std::vector<Lifetime>& lifetimes) {
  for (size_t k = 0; k < instruction.result_count; ++k) {
    const Lifetime& life = lifetimes[instruction.slots[k]];
    instruction.is_result_unused = life.is_temporary && life.last_use == place;
    if (life.is_computed_with) instruction.computed_results |= 1U << k;
  }
}

/// Lists the registers that a subroutine writes and may read after a call, by their numbers.
void list_kept_registers(Subroutine& subroutine, const Program& program,
                         const std::vector<Lifetime>& lifetimes, const std::vector<Width>& widths) {
  std::set<Slot> kept{subroutine.frame_pointer};
  for (size_t place = subroutine.entry; place < subroutine.end; ++place) {
    if (std::ranges::binary_search(program.hoisted, place)) continue;
    for (const Slot result : program.code[place].results()) {
      if (!lifetimes[result].is_temporary) kept.insert(result);
    }
  }
  for (const Slot number : kept) subroutine.kept.emplace_back(number, widths[number]);
}

}  // namespace

void place_registers(Program& program, const std::vector<Width>& widths) {
  std::vector<Lifetime> lifetimes = lifetimes_of(program, widths.size());
  for (Subroutine& subroutine : program.subroutines)
    list_kept_registers(subroutine, program, lifetimes, widths);
  std::vector<Slot> places(widths.size(), no_slot);
  std::map<Width, std::vector<Slot>> vacant;
  const auto place_of = [&](Slot number) {
    if (places[number] != no_slot) return places[number];
    std::vector<Slot>& spare = vacant[widths[number]];
    if (lifetimes[number].is_temporary && !spare.empty()) {
      places[number] = spare.back();
      spare.pop_back();
    } else {
      places[number] = static_cast<Slot>(program.register_bytes);
      program.register_bytes += bytes_of(widths[number]);
    }
    return places[number];
  };

  for (size_t i = 0; i < program.code.size(); ++i) {
    Instruction& instruction = program.code[i];
    note_use_of_results(instruction, i, lifetimes);
    std::vector<Slot> numbers(instruction.slots.begin(),
                              instruction.slots.begin() + instruction.slot_count);
    for (size_t k = 0; k < numbers.size(); ++k) instruction.slots[k] = place_of(numbers[k]);
    if (instruction.guard != no_slot) {
      numbers.push_back(instruction.guard);
      instruction.guard = place_of(instruction.guard);
    }
    for (const Slot number : numbers) {
      Lifetime& life = lifetimes[number];
      if (!life.is_temporary || life.last_use != i) continue;
      life.is_temporary = false;
      vacant[widths[number]].push_back(places[number]);
    }
  }
  for (Preset& preset : program.presets) preset.slot = place_of(preset.slot);
  for (Subroutine& subroutine : program.subroutines) {
    subroutine.frame_pointer = place_of(subroutine.frame_pointer);
    for (auto& [slot, width] : subroutine.kept) slot = place_of(slot);
  }
}

}  // namespace warplens::sim
