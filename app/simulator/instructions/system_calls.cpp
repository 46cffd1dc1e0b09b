// printf, assert, malloc, and the instructions that stop or pause a thread.
#include <algorithm>
#include <cstdio>
#include <format>

#include "simulator/address_spaces.hpp"
#include "simulator/executor/block.hpp"
#include "simulator/instructions/instruction_set.hpp"
#include "simulator/wording.hpp"

namespace warplens::sim {
namespace {

/// A thread that has made a call. Each operand is the place of an argument in its local memory.
class Caller {
 public:
  Caller(const Instruction& call, const Warp& warp, int lane)
      : call_(&call), warp_(&warp), lane_(lane) {}

  /// At a generic address.
  template <class T>
  [[nodiscard]] T& at(uint64_t address) const {
    const int thread = warp_->thread(lane_);
    const Region region = warp_->block->memory.region_at(Space::generic, AccessKind::load, address,
                                                         sizeof(T), thread);
    return *reinterpret_cast<T*>(region.data + (address - region.address) +
                                 thread * size_t{region.thread_stride});
  }

  template <class T>
  [[nodiscard]] T& passed(size_t index) const {
    return at<T>(window_of(Space::local) + warp_->values<uint64_t>(call_->slots[index])[lane_]);
  }

  [[nodiscard]] std::string text_at(uint64_t address) const {
    if (address == 0) return "(null)";
    std::string text;
    while (const char letter = at<char>(address++)) text += letter;
    return text;
  }

 private:
  const Instruction* call_;
  const Warp* warp_;
  int lane_;
};

class Printer {
 public:
  Printer(const Caller& caller, uint64_t arguments) : caller_(&caller), next_(arguments) {}

  std::string format(std::string_view pattern) {
    std::string text;
    for (size_t start = pattern.find('%'); start != std::string_view::npos;
         start = pattern.find('%')) {
      const size_t last = pattern.find_first_not_of("#0123456789+-. *hlz", start + 1);
      if (last == std::string_view::npos) break;
      text += pattern.substr(0, start);
      text += convert(std::string(pattern.substr(start, last + 1 - start)));
      pattern.remove_prefix(last + 1);
    }
    return text.append(pattern);
  }

  [[nodiscard]] int arguments_taken() const { return taken_; }

 private:
  template <class T>
  T take() {
    ++taken_;
    next_ = align_up(next_, sizeof(T)) + sizeof(T);
    return caller_->at<T>(next_ - sizeof(T));
  }

  std::string convert(std::string conversion) {
    for (size_t star = conversion.find('*'); star != std::string::npos; star = conversion.find('*'))
      conversion.replace(star, 1, std::to_string(std::min(take<int>(), 999)));
    const auto print = [&](auto value) {
      std::array<char, 1024> text{};
      std::snprintf(text.data(), text.size(), conversion.c_str(), value);
      return std::string(text.data());
    };
    const char kind = conversion.back();
    const bool is_long = conversion.find_first_of("lz") != std::string::npos;
    if (kind == '%') return "%";
    if (conversion == "%s") return caller_->text_at(take<uint64_t>());
    if (kind == 's' && !is_long) return print(caller_->text_at(take<uint64_t>()).c_str());
    if (std::string_view("aAeEfFgG").find(kind) != std::string_view::npos)
      return print(take<double>());
    if (std::string_view("cdiouxXp").find(kind) == std::string_view::npos) return conversion;
    return is_long || kind == 'p' ? print(take<uint64_t>()) : print(take<int>());
  }

  const Caller* caller_;
  uint64_t next_;
  int taken_ = 0;
};

/// int vprintf(const char* pattern, void* arguments)
void print_formatted(const Instruction& call, Warp& warp, LaneMask lanes) {
  for (const int lane : EachLane{lanes}) {
    const Caller caller(call, warp, lane);
    Printer printer(caller, caller.passed<uint64_t>(2));
    warp.block->printed.emplace_back(warp.thread(lane),
                                     printer.format(caller.text_at(caller.passed<uint64_t>(1))));
    caller.passed<int>(0) = printer.arguments_taken();
  }
}

/// void __assertfail(const char* condition, ...)
void fail_assertion(const Instruction& call, Warp& warp, LaneMask lanes) {
  const Caller caller(call, warp, first_lane(lanes));
  throw Fault(Finding::Kind::assertion,
              std::format("the assertion `{}` failed", caller.text_at(caller.passed<uint64_t>(0))),
              warp.thread(first_lane(lanes)));
}

/// void* malloc(size_t bytes)
void allocate_on_heap(const Instruction& call, Warp& warp, LaneMask lanes) {
  for (const int lane : EachLane{lanes}) {
    const Caller caller(call, warp, lane);
    caller.passed<uint64_t>(0) =
        warp.block->launch.memory->allocate_on_heap(caller.passed<uint64_t>(1));
  }
}

/// void free(void* pointer)
void free_on_heap(const Instruction& call, Warp& warp, LaneMask lanes) {
  for (const int lane : EachLane{lanes}) {
    const auto address = Caller(call, warp, lane).passed<uint64_t>(0);
    if (address == 0 || warp.block->launch.memory->free_on_heap(address)) continue;
    throw Fault(
        Finding::Kind::out_of_bounds,
        "a free of memory that was freed already, or that no malloc or new in a kernel gave",
        warp.thread(lane));
  }
}

void decode_trap(Decoding& decoding) {
  decoding.instruction.run = [](const Instruction&, Warp& warp, LaneMask lanes) {
    const Launch& launch = warp.block->launch;
    const bool wants_grid_barrier =
        std::ranges::count(launch.program->presets, Preset::Source::grid_barrier, &Preset::source) >
        0;
    throw Fault(
        Finding::Kind::trap, "the kernel called __trap", warp.thread(first_lane(lanes)),
        wants_grid_barrier && launch.grid_barrier == 0
            ? "A grid's sync() does that unless cudaLaunchCooperativeKernel made the launch."
            : "");
  };
}

void decode_sleep(Decoding& decoding) {
  decoding.read(decoding.term(0), decoding.take_type());
  decoding.instruction.run = [](const Instruction&, Warp& warp, LaneMask) { warp.note_poll(); };
}

}  // namespace

void decode_system_call(Decoding& decoding, std::string_view name,
                        const std::vector<Symbol>& passed) {
  if (name == "vprintf" && passed.size() == 3) {
    decoding.instruction.run = print_formatted;
  } else if (name == "__assertfail" && !passed.empty()) {
    decoding.instruction.run = fail_assertion;
  } else if (name == "malloc" && passed.size() == 2) {
    decoding.instruction.run = allocate_on_heap;
  } else if (name == "free" && passed.size() == 1) {
    decoding.instruction.run = free_on_heap;
  } else if (name.starts_with("__cudaCDP")) {
    throw Lacks("dynamic parallelism, in which a kernel calls the CUDA runtime");
  } else {
    throw Lacks(std::format("the device function {}", short_name(std::string(name))));
  }
  for (const Symbol& symbol : passed) {
    if (symbol.space != Space::local) decoding.refuse();
    decoding.read(decoding.address_of(symbol, 0, Width::double_word));
  }
}

Instruction instruction_that_lacks(Program& program, const std::string& what) {
  Instruction stand_in;
  stand_in.mode = program.lacks.size();
  program.lacks.push_back("the simulator lacks " + what);
  stand_in.run = [](const Instruction& instruction, Warp& warp, LaneMask lanes) {
    throw Fault(Finding::Kind::unsupported, warp.block->launch.program->lacks[instruction.mode],
                warp.thread(first_lane(lanes)));
  };
  return stand_in;
}

Opcodes system_opcodes() { return {{"trap", decode_trap}, {"nanosleep", decode_sleep}}; }

}  // namespace warplens::sim
