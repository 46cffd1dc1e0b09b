// Which functions of a module call which.
#pragma once

#include "simulator/ptx/syntax.hpp"

namespace warplens::sim {

/// Null for a call through a pointer.
const ptx::Function* callee_of(const ptx::Module& module, const ptx::Statement& call);

/// Whether a chain of direct calls leads from the function back to it.
bool is_recursive(const ptx::Module& module, const ptx::Function& function);

/// The device functions that a pointer can point to.
std::vector<const ptx::Function*> functions_with_pointers(const ptx::Module& module);

}  // namespace warplens::sim
