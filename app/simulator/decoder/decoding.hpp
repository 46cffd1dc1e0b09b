#pragma once

#include <initializer_list>
#include <optional>

#include "simulator/decoder/symbols.hpp"

namespace warplens::sim {

/// One statement on its way to becoming an Instruction. Its opcode's decoder takes the modifiers
/// that it understands, and binds the results and then the operands. Whatever it leaves makes
/// the statement one that the simulator lacks, so that nothing is ignored in silence.
class Decoding {
 public:
  Decoding(const ptx::Statement& statement, Symbols& symbols, Program& program);

  Instruction instruction;

  /// "ld", of "ld.global.u32".
  [[nodiscard]] std::string_view opcode() const { return opcode_; }
  [[nodiscard]] Symbols& symbols() const { return *symbols_; }
  [[nodiscard]] Program& program() const { return *program_; }

  [[nodiscard]] bool has(std::string_view modifier) const;
  bool take(std::string_view modifier);
  /// The place in the list of the first of these that it has.
  std::optional<unsigned> take_one_of(std::initializer_list<std::string_view> modifiers);
  /// The same, where it must have one.
  unsigned need_one_of(std::initializer_list<std::string_view> modifiers);
  /// The same for the one that comes first in the statement, where their order matters.
  unsigned take_first_of(std::initializer_list<std::string_view> modifiers);
  /// The first type that is left.
  ptx::Type take_type();
  /// Space::generic if it names none.
  Space take_space();

  [[nodiscard]] size_t operand_count() const { return statement_->operands.size(); }
  [[nodiscard]] const ptx::Operand& operand(size_t index) const;
  /// An operand that must be one term.
  [[nodiscard]] const ptx::Term& term(size_t index) const;

  void write(const ptx::Term& term, ptx::Type type);
  void write(Slot slot);
  void read(const ptx::Term& term, ptx::Type type);
  void read(Slot slot);
  void read_constant(uint64_t value, Width width = Width::word);
  /// Binds the register of `[register+offset]`, and sets the instruction's offset. Returns whether
  /// it has a fixed address in place of the register.
  bool read_address(const ptx::Term& term);

  /// A register that holds a variable's address in its own space.
  Slot address_of(const Symbol& variable, uint64_t offset, Width width);
  /// Adds an instruction that prepares an operand, or one that finishes a result.
  void add_before(const Instruction& helper) { before_.push_back(helper); }
  void add_after(const Instruction& helper) { after_.push_back(helper); }

  [[noreturn]] void refuse() const;

  /// Appends the instruction, with the conversions that its operands need.
  void finish(std::vector<Instruction>& code);
  /// The same for a call, whose operands the decoder has read for itself.
  void append_to(std::vector<Instruction>& code) const;

 private:
  const ptx::Statement* statement_;
  Symbols* symbols_;
  Program* program_;
  std::string_view opcode_;
  std::vector<std::string_view> modifiers_;
  mutable size_t operands_seen_ = 0;
  std::vector<Instruction> before_;
  std::vector<Instruction> after_;
};

}  // namespace warplens::sim
