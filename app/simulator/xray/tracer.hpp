#pragma once

#include "simulator/memory/block_memory.hpp"

namespace warplens::sim {

/// Writes down one block's accesses, and its shared memory at each barrier.
class Tracer {
 public:
  Tracer(Trace& trace, const BlockMemory& memory);

  void note_access(const Instruction& instruction, const Access& access);
  void note_barrier(const Instruction& barrier);

 private:
  Trace* trace_;
  const BlockMemory* memory_;
  int barriers_passed_ = 0;
  size_t global_writes_ = 0;
  size_t other_accesses_ = 0;
};

}  // namespace warplens::sim
