// A kernel as a card would run it: what each PTX instruction costs once it has been assembled.
#pragma once

#include "cards/card.hpp"
#include "simulator/decoder/program.hpp"

namespace warplens::sim {

/// Each of a multiprocessor's schedulers has one of each.
enum class Pipe : uint8_t {
  single_precision,
  integer,
  multiplier,
  double_precision,
  special_function,
  tensor,
  either_integer,  ///< No pipe itself, but the less busy of `integer` and `multiplier`.
};
inline constexpr size_t pipe_count = 6;
inline constexpr int schedulers = 4;

struct MachineInstruction {
  /// A folded one has become a part of others, and only hands its operands on. A guard is a
  /// branch whose few instructions are issued whether or not any lane wants them.
  enum class Kind : uint8_t { folded, guard, arithmetic, memory, shuffle, branch, barrier, fence };

  struct Use {
    Pipe pipe;
    float cycles;
  };

  Kind kind = Kind::folded;
  float issued = 0;  ///< How many machine instructions it is.
  /// In cycles, until its result can be used. For a branch, until the warp goes on.
  float latency = 0;
  std::vector<Use> uses;
  int line = 0;
  std::vector<Slot> results;
  std::vector<Slot> operands;

  /// In a loop that the assembler unrolls, only one round in so many pays for this.
  int every = 1;

  // For those that touch memory.
  AccessKind access = AccessKind::load;
  Space space = Space::generic;
  uint8_t merged_bytes = 0;  ///< Per lane, where it also moves its neighbours' bytes.
  bool is_read_only = false;
  bool bypasses_l1 = false;
  bool has_loaded_address = false;
  /// A card loads a WMMA fragment eight rows at a time, where the simulator takes four.
  bool spans_eight_rows = false;
  bool is_real = false;        ///< An atomic on floats or doubles.
  bool is_aggregated = false;  ///< An atomic that one lane makes for its whole warp.
  bool is_retried = false;     ///< An atomic that is a loop around a compare-and-swap.

  /// Its number among the accesses of its straight run, and for the run's first, their count.
  uint16_t access_in_run = 0;
  uint16_t accesses_of_run = 0;
};

struct MachineCode {
  std::vector<MachineInstruction> instructions;  ///< One for each of `Program::code`.
  size_t register_count = 0;
  /// Whether what it finds in memory decides any branch or address.
  bool depends_on_data = false;
  bool has_calls = false;  ///< To subroutines, or to printf, malloc or clock.
};

MachineCode assemble(const Program& program, const cards::Card& card);

}  // namespace warplens::sim
