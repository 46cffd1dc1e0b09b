#include "simulator/timing/sample.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

namespace warplens::sim {
namespace {

constexpr uint64_t events_per_wave = 600'000;
constexpr uint64_t most_waves = 12;
constexpr uint64_t most_queued = 160;
constexpr uint64_t most_looked_at = 1024;

/// Steps of the golden ratio fall in with no period that a grid may have.
std::vector<uint64_t> spread_over(uint64_t blocks, uint64_t count) {
  std::vector<uint64_t> numbers;
  std::set<uint64_t> taken;
  for (double share = 0.55; numbers.size() < std::min(count, blocks);
       share = std::fmod(share + std::numbers::phi, 1.0)) {
    const auto number = static_cast<uint64_t>(share * static_cast<double>(blocks));
    if (taken.insert(number).second) numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

Sample::Sample(const Launch& launch, int multiprocessors, bool takes_first_blocks) {
  const uint64_t blocks = volume(launch.grid);
  per_multiprocessor = (blocks + multiprocessors - 1) / multiprocessors;
  resident = std::clamp<uint64_t>(launch.most_resident / multiprocessors, 1, per_multiprocessor);
  const uint64_t waves = std::min(most_waves, most_queued / resident - 1);
  const uint64_t queued =
      std::min(per_multiprocessor, waves * resident + per_multiprocessor % resident);
  further = spread_over(blocks, most_looked_at);
  if (takes_first_blocks) {
    further.resize(std::min<size_t>(further.size(), std::max<size_t>(queued, fewest_looked_at)));
    std::iota(further.begin(), further.end(), 0);
  }
  for (uint64_t rank = 0; rank < queued; ++rank)
    queue.push_back(add(further[rank], events_per_wave / resident / (rank < resident ? 1 : 2)));
  for (size_t rank = 0; rank < std::min<size_t>(queued, 2); ++rank)
    add_neighbourhood(further[rank], launch.grid, events_per_wave / resident);
  // Where only a few blocks work, the first is nearly always one of them.
  add(0, events_per_wave / resident);
  std::erase_if(further, [&](uint64_t number) { return recordings.contains(number); });
}

BlockRecording* Sample::find(uint64_t number) {
  const auto found = recordings.find(number);
  return found == recordings.end() ? nullptr : &found->second;
}

BlockRecording* Sample::add(uint64_t number, uint64_t allowance) {
  BlockRecording& recording = recordings[number];
  recording.number = number;
  recording.allowance = std::max(recording.allowance, allowance);
  return &recording;
}

void Sample::add_neighbourhood(uint64_t number, const Triple& grid, uint64_t allowance) {
  Triple centre = index_at(number, grid);
  // A block at the edge of the grid is often not like the others.
  for (size_t axis = 0; axis < 3; ++axis) {
    if (grid[axis] > 1) centre[axis] = std::clamp(centre[axis], 1U, std::max(grid[axis] - 2, 1U));
  }
  const auto at = [&](size_t axis, int step) -> const BlockRecording* {
    Triple index = centre;
    index[axis] += step;
    if (index[axis] >= grid[axis]) return nullptr;
    return add(index[0] + grid[0] * (index[1] + uint64_t{grid[1]} * index[2]), allowance);
  };
  neighbourhoods.push_back(
      {at(0, 0), {at(0, -1), at(1, -1), at(2, -1)}, {at(0, 1), at(1, 1), at(2, 1)}});
}

}  // namespace warplens::sim
