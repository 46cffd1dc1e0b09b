#include "simulator/decoder/decoding.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "simulator/instructions/lanewise.hpp"

namespace warplens::sim {
namespace {

template <class Function>
Instruction conversion(Slot result, Slot source, Function function) {
  Instruction instruction;
  instruction.run = lanewise(function);
  instruction.is_counted = false;
  instruction.is_pure = true;
  instruction.result_count = 1;
  instruction.slot_count = 2;
  instruction.slots = {result, source};
  return instruction;
}

/// Makes an instruction depend on a statement's `@p`, if it has one.
void apply_guard(Instruction& instruction, const ptx::Term& guard, Symbols& symbols) {
  if (guard.name.empty()) return;
  const Symbol symbol = symbols.find(guard.name);
  if (symbol.kind != Symbol::Kind::reg || symbol.width != Width::predicate)
    throw Lacks("a guard that is no predicate");
  instruction.guard = static_cast<Slot>(symbol.value);
  instruction.guard_flip = guard.negated ? all_lanes : 0;
}

}  // namespace

Decoding::Decoding(const ptx::Statement& statement, Symbols& symbols, Program& program)
    : statement_(&statement), symbols_(&symbols), program_(&program) {
  for (const auto part : statement.word | std::views::split('.'))
    modifiers_.emplace_back(part.begin(), part.end());
  opcode_ = modifiers_.at(0);
  modifiers_.erase(modifiers_.begin());
  apply_guard(instruction, statement.guard, symbols);
}

bool Decoding::has(std::string_view modifier) const {
  return std::ranges::count(modifiers_, modifier) > 0;
}

bool Decoding::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::optional<unsigned> Decoding::take_one_of(std::initializer_list<std::string_view> modifiers) {
  for (unsigned i = 0; i < modifiers.size(); ++i) {
    if (take(modifiers.begin()[i])) return i;
  }
  return {};
}

unsigned Decoding::need_one_of(std::initializer_list<std::string_view> modifiers) {
  if (const auto place = take_one_of(modifiers)) return *place;
  refuse();
}

unsigned Decoding::take_first_of(std::initializer_list<std::string_view> modifiers) {
  const auto first = std::ranges::find_first_of(modifiers_, modifiers);
  if (first == modifiers_.end()) refuse();
  const auto place = std::ranges::find(modifiers, *first) - modifiers.begin();
  modifiers_.erase(first);
  return place;
}

ptx::Type Decoding::take_type() {
  for (const std::string_view modifier : modifiers_) {
    const ptx::Type type = ptx::Type::named(modifier);
    if (type.bytes > 0 && take(modifier)) return type;
  }
  refuse();
}

Space Decoding::take_space() {
  constexpr std::array spaces{Space::global,   Space::shared, Space::shared,
                              Space::constant, Space::local,  Space::parameter};
  const auto place = take_one_of({"global", "shared", "shared::cta", "const", "local", "param"});
  return place ? spaces.at(*place) : Space::generic;
}

const ptx::Operand& Decoding::operand(size_t index) const {
  if (index >= operand_count()) refuse();
  operands_seen_ = std::max(operands_seen_, index + 1);
  return statement_->operands[index];
}

const ptx::Term& Decoding::term(size_t index) const {
  if (operand(index).size() != 1) refuse();
  return operand(index)[0];
}

void Decoding::write(Slot slot) {
  read(slot);
  instruction.result_count = instruction.slot_count;
}

void Decoding::read(Slot slot) {
  if (instruction.slot_count == instruction.slots.size()) refuse();
  instruction.slots.at(instruction.slot_count++) = slot;
}

void Decoding::read_constant(uint64_t value, Width width) {
  read(symbols_->constant(value, width));
}

void Decoding::write(const ptx::Term& term, ptx::Type type) {
  const Width width = width_of(type);
  if (term.name == "_") {
    write(symbols_->new_register(width));
    return;
  }
  const Symbol symbol = symbols_->find(term.name);
  const auto slot = static_cast<Slot>(symbol.value);
  if (symbol.kind != Symbol::Kind::reg) refuse();
  if (symbol.width == width) {
    write(slot);
    return;
  }
  // A load or a conversion may fill a register that is wider than its type.
  if (width != Width::word || symbol.width != Width::double_word) refuse();
  const Slot narrow = symbols_->new_register(width);
  write(narrow);
  after_.push_back(type.is_signed()
                       ? conversion(slot, narrow, [](int32_t a) -> int64_t { return a; })
                       : conversion(slot, narrow, [](uint32_t a) -> uint64_t { return a; }));
  apply_guard(after_.back(), statement_->guard, *symbols_);
}

void Decoding::read(const ptx::Term& term, ptx::Type type) {
  const Width width = width_of(type);
  if (term.name.empty()) {
    read_constant(term.bits_as(type), width);
    return;
  }
  const Symbol symbol = symbols_->find(term.name);
  if (symbol.kind == Symbol::Kind::memory) {
    read(address_of(symbol, term.number, width));
    return;
  }
  if (symbol.kind != Symbol::Kind::reg || term.number != 0) refuse();
  const auto slot = static_cast<Slot>(symbol.value);
  if (symbol.width == width && !term.negated) {
    read(slot);
    return;
  }
  const Slot converted = symbols_->new_register(width);
  read(converted);
  if (symbol.width == Width::predicate && width == Width::predicate) {
    before_.push_back(conversion(converted, slot, [](bool a) { return !a; }));
  } else if (symbol.width == Width::double_word && width == Width::word) {
    before_.push_back(
        conversion(converted, slot, [](uint64_t a) { return static_cast<uint32_t>(a); }));
  } else {
    refuse();
  }
}

Slot Decoding::address_of(const Symbol& variable, uint64_t offset, Width width) {
  if (variable.space == Space::local || variable.space == Space::parameter) {
    const Slot in_frame = symbols_->constant(variable.value + offset, width);
    if (variable.frame_pointer == no_slot) return in_frame;
    if (width != Width::double_word) refuse();
    const Slot sum = symbols_->new_register(width);
    Instruction& addition = before_.emplace_back(
        conversion(sum, in_frame, [](uint64_t a, uint64_t b) { return a + b; }));
    addition.slots[addition.slot_count++] = variable.frame_pointer;
    return sum;
  }
  return symbols_->address(variable.value + offset, width);
}

bool Decoding::read_address(const ptx::Term& term) {
  instruction.offset = term.number;
  const Symbol base =
      term.name.empty() ? Symbol{.kind = Symbol::Kind::memory} : symbols_->find(term.name);
  if (base.kind == Symbol::Kind::memory) {
    if (base.space == Space::local || base.space == Space::parameter) {
      read(base.frame_pointer != no_slot ? base.frame_pointer
                                         : symbols_->constant(0, Width::double_word));
      instruction.offset += base.value;
    } else {
      read(symbols_->address(base.value, Width::double_word));
    }
    if (base.space == Space::local || instruction.space == Space::generic)
      instruction.space = base.space;
    return true;
  }
  if (base.kind != Symbol::Kind::reg || base.width == Width::predicate) refuse();
  read(static_cast<Slot>(base.value));
  instruction.has_short_address = base.width == Width::word;
  return false;
}

void Decoding::refuse() const {
  throw Lacks(std::format("the PTX instruction {}", statement_->word));
}

void Decoding::finish(std::vector<Instruction>& code) {
  if (!modifiers_.empty() || operands_seen_ < operand_count()) refuse();
  append_to(code);
}

void Decoding::append_to(std::vector<Instruction>& code) const {
  code.insert(code.end(), before_.begin(), before_.end());
  code.push_back(instruction);
  code.insert(code.end(), after_.begin(), after_.end());
}

}  // namespace warplens::sim
