#include "simulator/timing/machine_code.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "simulator/decoder/flow_graph.hpp"
#include "simulator/timing/instruction_cycles.hpp"

namespace warplens::sim {
namespace {

/// Does by rule what NVIDIA's assembler does to PTX, as far as that changes the time.
class Assembler {
  using Kind = MachineInstruction::Kind;

 public:
  Assembler(const Program& program, const cards::Card& card)
      : program_(&program),
        card_(&card),
        code_(program.unplaced_code),
        facts_(facts_about_registers(program)),
        blocks_(basic_blocks_of(program.unplaced_code)),
        made_{.instructions = std::vector<MachineInstruction>(code_.size()),
              .register_count = program.register_count},
        mixes_(code_.size()),
        has_absorbed_(code_.size()),
        loop_starts_(code_.size(), no_loop) {
    for (size_t place = code_.size(); place-- > 0;) {
      if (code_[place].flow == Flow::branch && code_[place].target <= place)
        std::fill(&loop_starts_[code_[place].target], &loop_starts_[place] + 1,
                  code_[place].target);
    }
    for (const Instruction& instruction : code_) opcodes_.emplace_back(program, instruction);
  }

  MachineCode run() {
    for (size_t place = 0; place < code_.size(); ++place) translate(place);
    for (const BasicBlock& block : blocks_) {
      for (size_t place = block.begin; place < block.end; ++place) fuse(place, block);
      merge_shared_accesses(block);
    }
    for (size_t place = 0; place < code_.size(); ++place) price(place);
    for (const BasicBlock& block : blocks_) {
      predicate_short_branch(block.end - 1);
      unroll(block);
    }
    number_accesses();
    return std::move(made_);
  }

 private:
  static constexpr uint32_t no_loop = UINT32_MAX;

  [[nodiscard]] bool has_constant_operand(size_t place) const {
    return opcodes_[place].number().has_value();
  }

  [[nodiscard]] bool is_access(size_t place) const {
    const Opcode& opcode = opcodes_[place];
    if (opcode.is({"wmma"})) return !opcode.has("mma");
    if (!opcode.is({"ld", "ldu", "st", "atom", "red", "tex", "tld4", "suld", "sust"})) return false;
    // A parameter or a constant at a fixed address is an operand of whatever reads it.
    if (opcode.has("param")) return false;
    return code_[place].space != Space::constant || !facts_[code_[place].operands()[0]].constant;
  }

  void translate(size_t place) {
    const Instruction& instruction = code_[place];
    const Opcode& opcode = opcodes_[place];
    MachineInstruction& made = made_.instructions[place];
    made.line = instruction.location.line;
    made.results.assign(instruction.results().begin(), instruction.results().end());
    made.operands.assign(instruction.operands().begin(), instruction.operands().end());
    if (instruction.guard != no_slot) {
      made.operands.push_back(instruction.guard);
      if (facts_[instruction.guard].is_loaded) made_.depends_on_data = true;
    }
    if (instruction.flow == Flow::barrier) {
      made.kind = Kind::barrier;
      mixes_[place].other = 1;
    } else if (instruction.flow != Flow::next && instruction.flow != Flow::collective) {
      translate_jump(place);
    } else if (is_access(place)) {
      translate_access(place);
    } else if (opcode.is({"shfl", "match", "redux", "membar", "fence"})) {
      made.kind = opcode.is({"membar", "fence"}) ? Kind::fence : Kind::shuffle;
      made.bypasses_l1 = (instruction.order & ordering::within_block) == 0;
      mixes_[place].other = 1;
    } else {
      made.kind = Kind::arithmetic;
      mixes_[place] = mix_of(opcode, circumstances_of(place));
      made_.has_calls = made_.has_calls || opcode.is({"call"});
      if (mixes_[place].doubles > 0) load_long_constants(place);
      // Reading an index takes an instruction, and a pointer parameter another.
      const bool reads_clock = opcode.is({"mov"}) && instruction.operands().empty();
      made_.has_calls = made_.has_calls || reads_clock || opcode.is({"nanosleep"});
      if (reads_clock || (opcode.is({"mov"}) && facts_[made.operands[0]].is_special))
        mixes_[place] = {.other = 1, .chain = 6};
      if (instruction.is_pure && opcode.has("param") && opcode.type().bytes == 8 &&
          loop_starts_[place] == no_loop)
        mixes_[place] = {.other = 1, .chain = 6};
    }
  }

  /// A double that needs all its bits takes two moves. A loop keeps its first few in registers.
  void load_long_constants(size_t place) {
    constexpr size_t most_kept = 6;
    for (const Slot operand : code_[place].operands()) {
      const uint64_t bits = facts_[operand].constant.value_or(0);
      if (bits >> 32U == 0 || static_cast<uint32_t>(bits) == 0) continue;
      std::set<uint64_t>& kept = long_constants_[loop_starts_[place]];
      if (kept.contains(bits)) continue;
      if (kept.size() < most_kept) kept.insert(bits);
      if (loop_starts_[place] == no_loop || !kept.contains(bits)) mixes_[place].other += 2;
    }
  }

  Circumstances circumstances_of(size_t place) {
    const Instruction& instruction = code_[place];
    Circumstances found{.compute_capability = card_->limits.compute_capability};
    if (opcodes_[place].is({"cvt"})) {
      const std::vector<uint32_t>& writers = facts_[instruction.operands()[0]].writers;
      found.has_loaded_operand = writers.size() == 1 && opcodes_[writers[0]].is({"ld"});
    } else if (opcodes_[place].is({"div", "rem"})) {
      const Slot divisor = instruction.operands()[1];
      const std::vector<uint32_t>& writers = facts_[divisor].writers;
      const bool is_invariant = loop_starts_[place] != no_loop &&
                                (writers.empty() || writers.back() < loop_starts_[place]);
      found.has_known_divisor =
          is_invariant || (writers.size() <= 1 && !divisors_.insert(divisor).second);
    }
    return found;
  }

  void translate_jump(size_t place) {
    const Instruction& jump = code_[place];
    if (!jump.is_counted) return;
    made_.instructions[place].kind = Kind::branch;
    made_.has_calls = made_.has_calls || jump.flow == Flow::call;
    // Lanes that may part need two more instructions, which bring them together again.
    const bool may_part = jump.flow == Flow::branch && jump.guard != no_slot &&
                          facts_[jump.guard].is_varying && code_[jump.target].flow != Flow::exit &&
                          !leads_back(place);
    mixes_[place].other = may_part ? 3 : 1;
  }

  /// Whether a branch, taken or not, goes straight to the jump that closes its loop.
  [[nodiscard]] bool leads_back(size_t place) const {
    const auto closes = [&](size_t other) {
      return other < code_.size() && code_[other].flow == Flow::branch &&
             code_[other].target <= other;
    };
    return closes(place + 1) || closes(code_[place].target);
  }

  void translate_access(size_t place) {
    const Instruction& instruction = code_[place];
    const Opcode& opcode = opcodes_[place];
    const RegisterFacts& address = facts_[instruction.operands()[0]];
    MachineInstruction& made = made_.instructions[place];
    made.kind = Kind::memory;
    made.access = instruction.access;
    made.space = opcode.is({"tex", "tld4"}) ? Space::texture : instruction.space;
    made.is_read_only = opcode.has("nc") || made.space == Space::texture;
    made.bypasses_l1 = instruction.order != 0 || opcode.has("cg") || opcode.has("cv");
    made.has_loaded_address =
        made.space == Space::texture
            ? std::ranges::any_of(made.operands, [&](Slot slot) { return facts_[slot].is_loaded; })
            : address.is_loaded;
    made_.depends_on_data = made_.depends_on_data || made.has_loaded_address;
    made.spans_eight_rows = opcode.is({"wmma"}) && (opcode.has("a") || opcode.has("b"));
    mixes_[place].other = opcode.is({"wmma"}) ? 8 : 1;
    if (made.access != AccessKind::atomic) return;
    made.is_real = opcode.type().is_real() || opcode.has("noftz");
    made.is_retried = made.is_real || (instruction.bytes == 8 && !opcode.has("cas"));
    made.is_aggregated = !address.is_varying && !made.is_real && !opcode.has("cas") &&
                         !opcode.has("exch") && !opcode.has("inc") && !opcode.has("dec");
    if (made.is_aggregated) mixes_[place] = {.integer = 2, .conversion = 2, .other = 2};
  }

  /// Whether the instruction at `place` can also do the work of the one that makes its operand.
  [[nodiscard]] bool can_absorb(size_t place, size_t maker) const {
    const Opcode& outer = opcodes_[place];
    const Opcode& inner = opcodes_[maker];
    if (outer.type().is_real() || inner.type().is_real()) {
      if (inner.is({"setp"})) return outer.is({"and", "or", "xor"});
      return outer.is({"add", "sub"}) && inner.is({"mul"}) && !outer.has("rn") && !inner.has("rn");
    }
    if (outer.is({"add", "sub"})) {
      return (inner.is({"mul"}) && !inner.has("hi")) || inner.is({"add", "sub", "neg"}) ||
             (inner.is({"shl"}) && has_constant_operand(maker));
    }
    if (outer.is({"and", "or", "xor", "not"})) return inner.is({"and", "or", "xor", "not", "setp"});
    return outer.is({"setp"}) && inner.is({"and"}) && has_constant_operand(place);
  }

  void fuse(size_t place, const BasicBlock& block) {
    const Opcode& opcode = opcodes_[place];
    if (made_.instructions[place].kind != Kind::arithmetic) return;
    if (opcode.type().kind == ptx::Type::Kind::predicate && opcode.is({"not"})) mixes_[place] = {};
    if (opcode.is({"add"}) && !opcode.type().is_real() && has_constant_operand(place) &&
        is_only_an_address(code_[place].slots[0])) {
      mixes_[place] = {};
      return;
    }
    for (const Slot operand : code_[place].operands()) {
      const RegisterFacts& known = facts_[operand];
      if (known.writers.size() != 1) continue;
      const size_t maker = known.writers[0];
      const bool is_product = opcodes_[maker].has("wide") || opcodes_[maker].is({"shl"});
      if (maker < block.begin || maker >= place || !can_absorb(place, maker) ||
          mixes_[maker].total() == 0 || (has_absorbed_[maker] && !opcodes_[maker].has("pred")))
        continue;
      // An index is scaled anew for each array that it is added to.
      if (known.readers.size() > 1 && !is_product) continue;
      absorb(place, maker);
      if (std::ranges::all_of(known.readers, [&](size_t other) { return has_absorbed_[other]; }))
        mixes_[maker] = {};
      return;
    }
  }

  void absorb(size_t place, size_t maker) {
    has_absorbed_[place] = true;
    if (opcodes_[maker].is({"mul", "setp"})) {
      mixes_[place] = mixes_[maker];
    } else {
      mixes_[place].integer += std::exchange(mixes_[place].addition, 0);
    }
    // A conjunction of comparisons takes one instruction for each of them.
    if (opcodes_[place].has("pred") && opcodes_[maker].has("pred")) mixes_[place].integer += 1;
  }

  [[nodiscard]] bool is_only_an_address(Slot slot) const {
    return facts_[slot].writers.size() == 1 &&
           std::ranges::all_of(facts_[slot].readers, [&](size_t reader) {
             return made_.instructions[reader].kind == Kind::memory &&
                    code_[reader].operands()[0] == slot;
           });
  }

  /// Words that lie side by side in shared memory move together, if they are known to be aligned.
  void merge_shared_accesses(const BasicBlock& block) {
    std::map<std::pair<Slot, uint64_t>, size_t> open;
    AccessKind kind = AccessKind::load;
    for (size_t place = block.begin; place < block.end; ++place) {
      const Instruction& instruction = code_[place];
      const bool is_shared =
          made_.instructions[place].kind == Kind::memory && instruction.space == Space::shared;
      const bool rewrites_base = std::ranges::any_of(instruction.results(), [&](Slot result) {
        return facts_[result].writers.size() > 1 && has_base(open, result);
      });
      if (instruction.flow == Flow::barrier || rewrites_base ||
          (is_shared && instruction.access != kind)) {
        merge_neighbours(open);
        open.clear();
      }
      if (!is_shared) continue;
      kind = instruction.access;
      if (instruction.order == 0 && instruction.guard == no_slot && instruction.bytes >= 4 &&
          !opcodes_[place].is({"wmma"}))
        open.try_emplace({instruction.operands()[0], instruction.offset}, place);
    }
    merge_neighbours(open);
  }

  static bool has_base(const std::map<std::pair<Slot, uint64_t>, size_t>& accesses, Slot base) {
    const auto first = accesses.lower_bound({base, 0});
    return first != accesses.end() && first->first.first == base;
  }

  /// The accesses are by their base and offset.
  void merge_neighbours(const std::map<std::pair<Slot, uint64_t>, size_t>& accesses) {
    for (const uint64_t width : {16, 8}) {
      std::map<std::pair<Slot, uint64_t>, std::vector<size_t>> groups;
      for (const auto& [address, place] : accesses) {
        const MachineInstruction& made = made_.instructions[place];
        const LowBits base = facts_[address.first].low_bits.value_or(LowBits{});
        if (made.kind == Kind::memory && made.merged_bytes == 0 &&
            base.count >= std::countr_zero(width))
          groups[{address.first, (address.second + base.value) / width}].push_back(place);
      }
      for (const auto& [address, places] : groups) {
        if (places.size() > 1 && 4 * places.size() * code_[places[0]].bytes >= 3 * width)
          merge(places, width);
      }
    }
  }

  void merge(const std::vector<size_t>& places, uint64_t width) {
    const bool loads = code_[places[0]].access == AccessKind::load;
    const size_t kept = loads ? std::ranges::min(places) : std::ranges::max(places);
    MachineInstruction& whole = made_.instructions[kept];
    whole.merged_bytes = width;
    for (const size_t place : places) {
      if (place == kept) continue;
      MachineInstruction& part = made_.instructions[place];
      std::ranges::copy(part.results, std::back_inserter(whole.results));
      if (!loads) std::ranges::copy(part.operands, std::back_inserter(whole.operands));
      part = {};
      mixes_[place] = {};
    }
  }

  void price(size_t place) {
    MachineInstruction& made = made_.instructions[place];
    const bool is_uniform = made.kind == Kind::arithmetic && !opcodes_[place].type().is_real() &&
                            !opcodes_[place].is({"setp"}) &&
                            std::ranges::none_of(made.results, [&](Slot result) {
                              return facts_[result].is_varying || facts_[result].is_loaded;
                            });
    set_cycles(made, mixes_[place], is_uniform, *card_);
  }

  /// A few instructions are guarded by the condition, and not jumped over.
  void predicate_short_branch(size_t place) {
    constexpr float most_guarded = 7;
    const Instruction& branch = code_[place];
    if (branch.flow != Flow::branch || branch.target <= place || leads_back(place)) return;
    float skipped = 0;
    for (size_t other = place + 1; other < branch.target; ++other) {
      if (code_[other].flow == Flow::barrier || loop_starts_[other] != loop_starts_[place]) return;
      if (code_[other].flow != Flow::branch) skipped += made_.instructions[other].issued;
      if (skipped > most_guarded) return;
    }
    MachineInstruction& made = made_.instructions[place];
    made.kind = branch.guard == no_slot || skipped == 0 ? Kind::folded : Kind::guard;
    made.issued = skipped;
  }

  /// A short loop of one block that counts, and that loads or computes with floats, is unrolled.
  void unroll(const BasicBlock& block) {
    constexpr size_t longest_body = 48;
    constexpr int rounds = 4;
    const size_t last = block.end - 1;
    const auto forbids = [&](const Instruction& instruction) {
      const ptx::Statement* statement = program_->statements[instruction.statement];
      return statement != nullptr && statement->forbids_unrolling;
    };
    if (code_[last].flow != Flow::branch || code_[last].guard == no_slot || !leads_back(last) ||
        loop_starts_[last] != block.begin || block.end - block.begin > longest_body ||
        std::ranges::any_of(code_.subspan(block.begin, block.end - block.begin), forbids))
      return;
    const RegisterFacts& condition = facts_[code_[last].guard];
    if (condition.is_loaded || condition.writers.size() != 1) return;
    const std::span<const Slot> compared = code_[condition.writers[0]].operands();
    std::vector<size_t> control{last, condition.writers[0]};
    bool counts = false;
    bool gains = false;
    for (size_t place = block.begin; place < last; ++place) {
      const Kind kind = made_.instructions[place].kind;
      gains = gains || kind == Kind::memory || opcodes_[place].type().is_real() ||
              mixes_[place].halves > 0;
      if (!is_counter(place)) continue;
      control.push_back(place);
      counts = counts || std::ranges::count(compared, code_[place].slots[0]) > 0 ||
               is_compared_by_way_of(place, compared);
    }
    if (!counts || !gains) return;
    for (const size_t place : control) made_.instructions[place].every = rounds;
    for (size_t place = block.begin; place < last; ++place) merge_across_rounds(place, control);
  }

  /// A load that walks along shared memory takes the next rounds' words with it.
  void merge_across_rounds(size_t place, std::span<const size_t> counters) {
    constexpr int width = 16;
    const Instruction& load = code_[place];
    MachineInstruction& made = made_.instructions[place];
    if (made.kind != Kind::memory || load.space != Space::shared ||
        load.access != AccessKind::load || made.merged_bytes > 0 || load.order != 0 ||
        load.bytes < 4)
      return;
    const std::vector<uint32_t>& writers = facts_[load.operands()[0]].writers;
    if (writers.size() != 2 || std::ranges::count(counters, writers[1]) == 0 ||
        opcodes_[writers[1]].number() != load.bytes || !opcodes_[writers[0]].is({"mov"}) ||
        code_[writers[0]].operands().empty())
      return;
    const LowBits start = facts_[code_[writers[0]].operands()[0]].low_bits.value_or(LowBits{});
    if (start.zeros(load.offset) < std::countr_zero<unsigned>(width)) return;
    made.merged_bytes = width;
    made.every = width / load.bytes;
  }

  [[nodiscard]] bool is_counter(size_t place) const {
    const Instruction& instruction = code_[place];
    return opcodes_[place].is({"add"}) && !opcodes_[place].type().is_real() &&
           instruction.slots[0] == instruction.slots[1] && has_constant_operand(place);
  }

  /// NVVM often compares the sum of a counter and a value that does not change.
  [[nodiscard]] bool is_compared_by_way_of(size_t counter, std::span<const Slot> compared) const {
    return std::ranges::any_of(facts_[code_[counter].slots[0]].readers, [&](size_t reader) {
      return opcodes_[reader].is({"add"}) &&
             std::ranges::count(compared, code_[reader].slots[0]) > 0;
    });
  }

  void number_accesses() {
    for (size_t start = 0; start < code_.size();) {
      const size_t end = start + std::max<size_t>(code_[start].run_length, 1);
      uint16_t& count = made_.instructions[start].accesses_of_run;
      for (; start < end; ++start) {
        MachineInstruction& made = made_.instructions[start];
        if (made.kind == Kind::memory) made.access_in_run = count++;
      }
    }
  }

  const Program* program_;
  const cards::Card* card_;
  std::span<const Instruction> code_;
  std::vector<RegisterFacts> facts_;
  std::vector<BasicBlock> blocks_;
  MachineCode made_;
  std::vector<Opcode> opcodes_;
  std::vector<Mix> mixes_;
  std::vector<bool> has_absorbed_;
  std::vector<uint32_t> loop_starts_;  ///< Of the innermost loop around each instruction.
  std::set<Slot> divisors_;
  std::map<uint32_t, std::set<uint64_t>> long_constants_;  ///< By the start of their loop.
};

}  // namespace

MachineCode assemble(const Program& program, const cards::Card& card) {
  return Assembler(program, card).run();
}

}  // namespace warplens::sim
