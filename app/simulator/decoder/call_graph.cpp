#include "simulator/decoder/call_graph.hpp"

#include <set>

namespace warplens::sim {
namespace {

bool is_call(const ptx::Statement& statement) {
  return statement.word == "call" || statement.word == "call.uni";
}

}  // namespace

const ptx::Function* callee_of(const ptx::Module& module, const ptx::Statement& call) {
  for (const ptx::Operand& operand : call.operands) {
    if (operand.size() == 1 && module.functions.contains(operand[0].name))
      return &module.functions.at(operand[0].name);
  }
  return nullptr;
}

bool is_recursive(const ptx::Module& module, const ptx::Function& function) {
  std::set<const ptx::Function*> reached;
  for (std::vector open{&function}; !open.empty();) {
    const ptx::Function* caller = open.back();
    open.pop_back();
    for (const ptx::Statement& statement : caller->body) {
      const ptx::Function* callee = is_call(statement) ? callee_of(module, statement) : nullptr;
      if (callee != nullptr && reached.insert(callee).second) open.push_back(callee);
    }
  }
  return reached.contains(&function);
}

std::vector<const ptx::Function*> functions_with_pointers(const ptx::Module& module) {
  std::set<std::string_view> named;
  for (const ptx::Declaration& variable : module.variables) {
    for (const ptx::Term& term : variable.initial) named.insert(term.name);
  }
  for (const auto& [name, function] : module.functions) {
    for (const ptx::Statement& statement : function.body) {
      if (is_call(statement)) continue;
      for (const ptx::Operand& operand : statement.operands) {
        for (const ptx::Term& term : operand) named.insert(term.name);
      }
    }
  }
  std::vector<const ptx::Function*> functions;
  for (const auto& [name, function] : module.functions) {
    if (named.contains(name) && !function.body.empty() && !function.is_kernel)
      functions.push_back(&function);
  }
  return functions;
}

}  // namespace warplens::sim
