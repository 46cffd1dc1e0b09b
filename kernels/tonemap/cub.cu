// The peer: the staged version, on CUB's reduce, histogram and scan.
#include "tonemap/tonemap.hpp"

namespace warplens::tonemap {
namespace {

Launch prepare(const Job& job, Setup& setup) {
  setup.choose("tonemap", "staged");
  setup.choose("reduce", "cub");
  setup.choose("histogram", "cub");
  setup.choose("scan", "cub");
  return setup.prepare(job);
}

const Registration registration{prepare, {.idea = "Staged, on NVIDIA's CUB", .library = true}};

}  // namespace
}  // namespace warplens::tonemap
