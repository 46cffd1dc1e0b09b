#include "simulator/decoder/layout.hpp"

#include <algorithm>
#include <map>

#include "simulator/decoder/flow_graph.hpp"

namespace warplens::sim {
namespace {

constexpr size_t no_block = BasicBlock::none;

/// The blocks that can be reached, each before those that it leads to except round a loop, and
/// numbered anew in that order.
std::vector<BasicBlock> in_reverse_postorder(const std::vector<BasicBlock>& blocks) {
  std::vector<size_t> finished;
  std::vector<bool> seen(blocks.size());
  std::vector<size_t> path{0};
  seen[0] = true;
  const auto is_new = [&](size_t block) { return block != no_block && !seen[block]; };
  while (!path.empty()) {
    const BasicBlock& block = blocks[path.back()];
    const size_t next = is_new(block.branches_to) ? block.branches_to : block.falls_to;
    if (is_new(next)) {
      seen[next] = true;
      path.push_back(next);
    } else {
      finished.push_back(path.back());
      path.pop_back();
    }
  }
  std::ranges::reverse(finished);

  std::map<size_t, size_t> renumbered{{no_block, no_block}};
  for (size_t i = 0; i < finished.size(); ++i) renumbered[finished[i]] = i;
  std::vector<BasicBlock> ordered;
  for (const size_t old : finished) {
    BasicBlock& block = ordered.emplace_back(blocks[old]);
    block.falls_to = renumbered.at(block.falls_to);
    block.branches_to = renumbered.at(block.branches_to);
  }
  return ordered;
}

/// For each block, the heads of the loops that it lies in, outermost first.
std::vector<std::vector<size_t>> enclosing_loops(const std::vector<BasicBlock>& blocks) {
  std::vector<std::vector<size_t>> sources(blocks.size());
  for (size_t i = 0; i < blocks.size(); ++i) {
    for (const size_t next : {blocks[i].falls_to, blocks[i].branches_to}) {
      if (next != no_block) sources[next].push_back(i);
    }
  }
  // A loop is what leads back to its head without passing anything earlier.
  std::vector<std::vector<size_t>> loops(blocks.size());
  for (size_t head = 0; head < blocks.size(); ++head) {
    for (std::vector<size_t> open = sources[head]; !open.empty();) {
      const size_t block = open.back();
      open.pop_back();
      if (block < head || (!loops[block].empty() && loops[block].back() == head)) continue;
      loops[block].push_back(head);
      open.insert(open.end(), sources[block].begin(), sources[block].end());
    }
  }
  return loops;
}

/// Adds an empty block to each loop, for its back edges to pass through. Returns all the blocks'
/// numbers, in their final order.
std::vector<size_t> close_and_order_loops(std::vector<BasicBlock>& blocks) {
  const std::vector<std::vector<size_t>> loops = enclosing_loops(blocks);
  std::map<std::vector<size_t>, size_t> by_rank;
  const auto rank = [&](size_t block, size_t last) {
    std::vector<size_t> key = loops[block];
    key.push_back(last);
    return key;
  };
  std::map<size_t, size_t> closers;
  for (size_t i = 0; i < loops.size(); ++i) {
    by_rank[rank(i, i)] = i;
    for (size_t BasicBlock::* const edge : {&BasicBlock::falls_to, &BasicBlock::branches_to}) {
      const size_t head = blocks[i].*edge;
      if (head > i) continue;
      if (closers.try_emplace(head, blocks.size()).second) {
        by_rank[rank(head, no_block)] = blocks.size();
        blocks.push_back({.falls_to = head});
      }
      blocks[i].*edge = closers.at(head);
    }
  }
  std::vector<size_t> order;
  order.reserve(by_rank.size());
  for (const auto& [key, block] : by_rank) order.push_back(block);
  return order;
}

}  // namespace

void order_for_reconvergence(std::vector<Instruction>& code) {
  std::vector<BasicBlock> blocks = in_reverse_postorder(basic_blocks_of(code));
  const std::vector<size_t> order = close_and_order_loops(blocks);

  std::vector<Instruction> ordered;
  std::vector<uint32_t> starts(blocks.size());
  for (size_t i = 0; i < order.size(); ++i) {
    const BasicBlock& block = blocks[order[i]];
    starts[order[i]] = ordered.size();
    for (size_t old = block.begin; old < block.end; ++old) ordered.push_back(code[old]);
    if (block.branches_to != no_block) ordered.back().target = block.branches_to;
    if (block.falls_to == no_block || (i + 1 < order.size() && order[i + 1] == block.falls_to))
      continue;
    Instruction jump;
    jump.flow = Flow::branch;
    jump.is_counted = false;
    jump.target = block.falls_to;
    jump.location = code[blocks[block.falls_to].begin].location;
    ordered.push_back(jump);
  }
  for (Instruction& instruction : ordered) {
    if (instruction.flow == Flow::branch) instruction.target = starts[instruction.target];
  }
  code = std::move(ordered);
}

}  // namespace warplens::sim
