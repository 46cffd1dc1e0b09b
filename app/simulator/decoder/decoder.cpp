#include "simulator/decoder/decoder.hpp"

#include <algorithm>
#include <format>

#include "simulator/decoder/flow_graph.hpp"
#include "simulator/decoder/layout.hpp"
#include "simulator/decoder/registers.hpp"
#include "simulator/instructions/instruction_set.hpp"
#include "simulator/wording.hpp"

namespace warplens::sim {
namespace {

class Decoder {
 public:
  Decoder(const ptx::Module& module, const VariableAddresses& variables)
      : module_(&module), symbols_(program_, module, variables) {}

  Program decode(const ptx::Function& kernel) {
    program_.name = short_name(std::string(kernel.name));
    program_.ptx = kernel.text;
    program_.files = module_->files;
    program_.most_threads = kernel.most_threads;
    const auto located = std::ranges::find_if(
        kernel.body, [](const ptx::Statement& statement) { return statement.location.line > 0; });
    if (located != kernel.body.end() && module_->files.contains(located->location.file)) {
      file_ = located->location.file;
      program_.file = module_->files.at(file_);
    }

    symbols_.open_scope();
    for (const ptx::Declaration& parameter : kernel.parameters)
      symbols_.declare_kernel_parameter(parameter);
    frames_.push_back({.function = &kernel, .end_label = new_label()});
    while (!frames_.empty()) step();
    add_jump(Flow::exit, 0).is_counted = false;

    for (Instruction& instruction : program_.code) {
      if (instruction.flow == Flow::branch) instruction.target = labels_[instruction.target];
    }
    order_for_reconvergence(program_.code);
    mark_partings(program_.code);
    place_registers(program_, symbols_.widths());
    return std::move(program_);
  }

 private:
  /// A function that is being inlined.
  struct Frame {
    const ptx::Function* function = nullptr;
    size_t next = 0;
    uint32_t end_label = 0;
    ptx::Location call = {};
  };

  void step() {
    Frame& frame = frames_.back();
    if (frame.next == frame.function->body.size()) {
      place_label(frame.end_label);
      symbols_.close_scope();
      frames_.pop_back();
      return;
    }
    const ptx::Statement& statement = frame.function->body[frame.next++];
    switch (statement.kind) {
      case ptx::Statement::Kind::open_scope: open_scope(frame); break;
      case ptx::Statement::Kind::close_scope: symbols_.close_scope(); break;
      case ptx::Statement::Kind::label: place_label(label_named(statement.word)); break;
      case ptx::Statement::Kind::declaration:
        symbols_.declare(frame.function->declarations[statement.declaration]);
        break;
      case ptx::Statement::Kind::instruction: add_located(statement, frame.call); break;
    }
  }

  /// A branch may come before its label, so a scope's labels are all named at its start.
  void open_scope(const Frame& frame) {
    symbols_.open_scope();
    int depth = 0;
    for (size_t i = frame.next; depth >= 0; ++i) {
      const ptx::Statement& statement = frame.function->body[i];
      if (statement.kind == ptx::Statement::Kind::open_scope) ++depth;
      if (statement.kind == ptx::Statement::Kind::close_scope) --depth;
      if (statement.kind == ptx::Statement::Kind::label && depth == 0)
        symbols_.define(statement.word, {.kind = Symbol::Kind::label, .value = new_label()});
    }
  }

  uint32_t new_label() {
    labels_.push_back(0);
    return static_cast<uint32_t>(labels_.size() - 1);
  }

  void place_label(uint32_t label) { labels_[label] = program_.code.size(); }

  uint32_t label_named(std::string_view name) {
    const Symbol symbol = symbols_.find(name);
    if (symbol.kind != Symbol::Kind::label) throw Lacks("indirect branches");
    return static_cast<uint32_t>(symbol.value);
  }

  void add_located(const ptx::Statement& statement, const ptx::Location call) {
    location_ = statement.location.file == file_ ? statement.location : call;
    location_.own_file = statement.location.own_file;
    location_.own_line = statement.location.own_line;
    location_.site = statement.location.site + 3 * call.site;
    const size_t first = program_.code.size();
    try {
      add(statement);
    } catch (const Lacks& lack) {
      program_.code.resize(first);
      program_.code.push_back(instruction_that_lacks(program_, lack.what()));
    }
    for (size_t i = first; i < program_.code.size(); ++i) program_.code[i].location = location_;
  }

  void add(const ptx::Statement& statement) {
    Decoding decoding(statement, symbols_, program_);
    const std::string_view opcode = decoding.opcode();
    if (opcode == "call") {
      add_call(statement, decoding);
      return;
    }
    if (opcode == "bra" || opcode == "ret" || opcode == "exit") {
      decoding.take("uni");
      const bool ends = opcode == "exit" || (opcode == "ret" && frames_.size() == 1);
      decoding.instruction.flow = ends ? Flow::exit : Flow::branch;
      decoding.instruction.target =
          opcode == "bra" ? label_named(decoding.term(0).name) : frames_.back().end_label;
    } else {
      decode_instruction(decoding);
    }
    decoding.finish(program_.code);
  }

  Instruction& add_jump(Flow flow, uint32_t label) {
    Instruction& jump = program_.code.emplace_back();
    jump.flow = flow;
    jump.target = label;
    return jump;
  }

  /// `call (results), function, (arguments)`, where either list may be missing.
  void add_call(const ptx::Statement& statement, Decoding& decoding) {
    const auto names_function = [&](const ptx::Operand& operand) {
      return operand.size() == 1 && module_->functions.contains(operand[0].name);
    };
    const auto named = std::ranges::find_if(statement.operands, names_function);
    if (named == statement.operands.end()) throw Lacks("calls through pointers to functions");
    const ptx::Function& callee = module_->functions.at(named->front().name);
    std::vector<Symbol> passed;
    for (const ptx::Operand& operand : statement.operands) {
      if (&operand == &*named) continue;
      for (const ptx::Term& term : operand) passed.push_back(symbols_.find(term.name));
    }
    if (passed.size() != callee.results.size() + callee.parameters.size()) decoding.refuse();

    if (callee.body.empty()) {
      decode_system_call(decoding, callee.name, passed);
      program_.code.push_back(decoding.instruction);
      return;
    }
    if (std::ranges::count(frames_, &callee, &Frame::function) > 0)
      throw Lacks(std::format("recursion, as in {}", short_name(std::string(callee.name))));

    const uint32_t end_label = new_label();
    if (!statement.guard.name.empty()) {
      Instruction& skip = add_jump(Flow::branch, end_label);
      skip.guard = decoding.instruction.guard;
      skip.guard_flip = ~decoding.instruction.guard_flip;
    }
    symbols_.open_scope();
    auto next = passed.begin();
    for (const auto* list : {&callee.results, &callee.parameters}) {
      for (const ptx::Declaration& declaration : *list) symbols_.define(declaration.name, *next++);
    }
    frames_.push_back({.function = &callee, .end_label = end_label, .call = location_});
  }

  const ptx::Module* module_;
  Program program_;
  Symbols symbols_;
  std::vector<Frame> frames_;
  std::vector<uint32_t> labels_;  ///< The instruction that each stands before.
  int file_ = -1;
  ptx::Location location_;
};

}  // namespace

Program decode_kernel(const ptx::Module& module, const ptx::Function& kernel,
                      const VariableAddresses& variables) {
  return Decoder(module, variables).decode(kernel);
}

}  // namespace warplens::sim
