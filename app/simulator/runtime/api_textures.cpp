#include "simulator/runtime/card.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warplens::sim {
namespace {

Texture texture_of_format(const cudaChannelFormatDesc& format, const void* memory) {
  if (format.f > cudaChannelFormatKindFloat ||
      (format.f == cudaChannelFormatKindFloat && format.x != 32)) {
    throw Lacks("textures of anything but integers and 32-bit floats");
  }
  require(format.x == 8 || format.x == 16 || format.x == 32, cudaErrorInvalidChannelDescriptor);
  const int channels = (format.x + format.y + format.z + format.w) / format.x;
  require(channels == 1 || channels == 2 || channels == 4, cudaErrorInvalidChannelDescriptor);
  return {.address = reinterpret_cast<uint64_t>(memory),
          .channels = channels,
          .channel_bytes = format.x / 8,
          .kind = format.f};
}

Texture texture_over(const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    Texture texture = texture_of_format(linear.desc, linear.devPtr);
    texture.width = static_cast<int>(linear.sizeInBytes / texture.channels / texture.channel_bytes);
    return texture;
  }
  if (resource.resType != cudaResourceTypePitch2D) throw Lacks("textures over CUDA arrays");
  const auto& pitched = resource.res.pitch2D;
  Texture texture = texture_of_format(pitched.desc, pitched.devPtr);
  const int* most = card().maxTexture2DLinear;
  require(std::cmp_less_equal(pitched.width, most[0]) &&
          std::cmp_less_equal(pitched.height, most[1]) &&
          std::cmp_less_equal(pitched.pitchInBytes, most[2]) &&
          pitched.pitchInBytes % card().texturePitchAlignment == 0);
  texture.width = static_cast<int>(pitched.width);
  texture.height = static_cast<int>(pitched.height);
  texture.pitch = pitched.pitchInBytes;
  return texture;
}

}  // namespace

extern "C" {

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling,
                                    const cudaResourceViewDesc* view) {
  return call([&](Runtime& runtime) {
    require(object != nullptr && resource != nullptr && sampling != nullptr);
    if (view != nullptr || sampling->filterMode != cudaFilterModePoint || sampling->sRGB != 0)
      throw Lacks("textures with linear filtering, sRGB or a view");
    Texture texture = texture_over(*resource);
    require(texture.address % card().textureAlignment == 0);
    texture.sampling = *sampling;
    *object = ++runtime.last_texture;
    runtime.textures[*object] = texture;
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return call_regardless([&](Runtime& runtime) { runtime.textures.erase(object); });
}
}

}  // namespace warplens::sim
