#include "simulator/decoder/flow_graph.hpp"

namespace warplens::sim {
namespace {

bool jumps(const Instruction& instruction) {
  return instruction.flow == Flow::branch || instruction.flow == Flow::exit;
}

bool falls_through(const Instruction& instruction) {
  return !jumps(instruction) || instruction.guard != no_slot;
}

}  // namespace

std::vector<BasicBlock> basic_blocks_of(const std::vector<Instruction>& code) {
  std::vector<bool> starts(code.size() + 1);
  starts[0] = true;
  for (size_t i = 0; i < code.size(); ++i) {
    if (jumps(code[i])) starts[i + 1] = true;
    if (code[i].flow == Flow::branch) starts[code[i].target] = true;
  }
  std::vector<BasicBlock> blocks;
  std::vector<size_t> block_of(code.size());
  for (size_t i = 0; i < code.size(); ++i) {
    if (starts[i]) blocks.push_back({.begin = i});
    blocks.back().end = i + 1;
    block_of[i] = blocks.size() - 1;
  }
  for (BasicBlock& block : blocks) {
    const Instruction& last = code[block.end - 1];
    if (falls_through(last)) block.falls_to = block_of.at(block.end);
    if (last.flow == Flow::branch) block.branches_to = block_of[last.target];
  }
  return blocks;
}

bool can_reach(const std::vector<Instruction>& code, size_t from, size_t to) {
  std::vector<bool> reached(code.size());
  std::vector<size_t> open{from};
  const auto reach = [&](size_t place) {
    if (!reached[place]) open.push_back(place);
    reached[place] = true;
  };
  while (!open.empty()) {
    const size_t place = open.back();
    open.pop_back();
    if (falls_through(code[place])) reach(place + 1);
    if (code[place].flow == Flow::branch) reach(code[place].target);
  }
  return reached[to];
}

}  // namespace warplens::sim
