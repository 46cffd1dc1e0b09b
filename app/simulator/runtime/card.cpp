#include "simulator/runtime/card.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <format>

#include "cards/chosen_card.hpp"
#include "core/errors.hpp"
#include "simulator/decoder/program.hpp"
#include "simulator/memory/device_memory.hpp"

namespace warplens::sim {
namespace {

/// These are the same on every card from compute capability 7.5 on.
void describe_textures(cudaDeviceProp& card) {
  constexpr int side = 32768;
  constexpr int volume_side = 16384;
  constexpr int layers = 2048;
  const auto set = [](int* limits, std::initializer_list<int> values) {
    std::ranges::copy(values, limits);
  };
  card.textureAlignment = card.surfaceAlignment = 512;
  card.texturePitchAlignment = 32;
  card.maxTexture1D = 4 * side;
  card.maxTexture1DMipmap = card.maxTextureCubemap = side;
  card.maxSurface1D = card.maxSurfaceCubemap = side;
  set(card.maxTexture2DLinear, {4 * side, 65000, 2097120});
  set(card.maxTexture2DMipmap, {side, side});
  set(card.maxTexture2DGather, {side, side});
  set(card.maxTexture3DAlt, {volume_side / 2, volume_side / 2, side});
  for (int* limits : {card.maxTexture2D, card.maxSurface2D}) set(limits, {4 * side, 2 * side});
  for (int* limits : {card.maxTexture3D, card.maxSurface3D})
    set(limits, {volume_side, volume_side, volume_side});
  for (int* limits : {card.maxTexture1DLayered, card.maxSurface1DLayered})
    set(limits, {side, layers});
  for (int* limits : {card.maxTexture2DLayered, card.maxSurface2DLayered})
    set(limits, {side, side, layers});
  for (int* limits : {card.maxTextureCubemapLayered, card.maxSurfaceCubemapLayered})
    set(limits, {side, layers / 6 * 6});
}

std::string device_name_for(const cards::Card& model) {
  if (model.name == "H100") return "Warplens simulator";
  return "Warplens simulator of " + cards::with_article(model.name);
}

cudaDeviceProp describe_card(const cards::Card& model) {
  const cards::Limits& chosen = model.limits;
  constexpr size_t kib = 1024;
  cudaDeviceProp card{};
  std::ranges::copy(device_name_for(model), card.name);
  card.major = chosen.compute_capability / 10;
  card.minor = chosen.compute_capability % 10;
  card.multiProcessorCount = chosen.multiprocessors;
  card.warpSize = warp_size;
  card.maxThreadsPerBlock = 1024;
  std::ranges::copy(std::array{1024, 1024, 64}, card.maxThreadsDim);
  std::ranges::copy(std::array{INT32_MAX, 65535, 65535}, card.maxGridSize);
  card.maxThreadsPerMultiProcessor = chosen.threads_per_multiprocessor;
  card.maxBlocksPerMultiProcessor = chosen.blocks_per_multiprocessor;
  card.regsPerBlock = card.regsPerMultiprocessor = 65536;
  card.sharedMemPerBlock = 48 * kib;
  card.sharedMemPerMultiprocessor = chosen.shared_kib_per_multiprocessor * kib;
  card.reservedSharedMemPerBlock = chosen.compute_capability >= 80 ? kib : 0;
  card.sharedMemPerBlockOptin = card.sharedMemPerMultiprocessor - card.reservedSharedMemPerBlock;
  card.memoryBusWidth = chosen.memory_bus_bits;
  card.totalConstMem = 64 * kib;
  card.totalGlobalMem = DeviceMemory::capacity();
  card.memPitch = INT32_MAX;
  card.l2CacheSize = chosen.l2_kib * 1024;
  describe_textures(card);
  // A feature that the simulator lacks stays zero, so that a program which asks can do without it.
  card.canMapHostMemory = card.unifiedAddressing = card.managedMemory = 1;
  card.concurrentManagedAccess = card.memoryPoolsSupported = 1;
  card.hostRegisterSupported = card.canUseHostPointerForRegisteredMem = 1;
  card.concurrentKernels = card.streamPrioritiesSupported = card.computePreemptionSupported = 1;
  card.globalL1CacheSupported = card.localL1CacheSupported = 1;
  card.cooperativeLaunch = 1;
  card.asyncEngineCount = 2;
#if CUDART_VERSION < 13000
  card.clockRate = 1000 * chosen.megahertz;
  card.memoryClockRate = 1000 * chosen.memory_megahertz;
  card.deviceOverlap = 1;
#endif
  return card;
}

}  // namespace

const cards::Card& card_model() {
  try {
    return cards::chosen_card();
  } catch (const Error& error) {
    throw Lacks(std::format("the card that {} names: {}", cards::card_variable, error.what()));
  }
}

const cudaDeviceProp& card() {
  static const cudaDeviceProp described = describe_card(card_model());
  return described;
}

// Each quarter of a multiprocessor has registers of its own, and gives a warp 256 at a time.
int most_threads_with(int registers_per_thread) {
  const size_t per_warp = align_up(std::max(registers_per_thread, 1) * size_t{warp_size}, 256);
  const auto warps = static_cast<int>(4 * (card().regsPerBlock / 4 / per_warp));
  return std::min(card().maxThreadsPerBlock, warps * warp_size);
}

}  // namespace warplens::sim
