#pragma once

#include <texture_types.h>

#include <cstdint>
#include <map>

namespace warplens::sim {

/// A texture object over linear or pitched memory.
struct Texture {
  uint64_t address = 0;
  int width = 0;
  int height = 1;
  size_t pitch = 0;  ///< Zero for linear memory.
  int channels = 1;
  int channel_bytes = 4;
  cudaChannelFormatKind kind = cudaChannelFormatKindFloat;
  cudaTextureDesc sampling = {};
};

using Textures = std::map<uint64_t, Texture>;

}  // namespace warplens::sim
