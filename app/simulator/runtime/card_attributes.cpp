// The card's properties again, as cudaDeviceGetAttribute names them.
#include <cmath>
#include <map>

#include "simulator/runtime/card.hpp"

namespace warplens::sim {
namespace {

using Attributes = std::map<cudaDeviceAttr, size_t>;

Attributes attributes_of_textures(const cudaDeviceProp& limits) {
  return {
      {cudaDevAttrMaxTexture1DLinearWidth, 1U << 28U},
      {cudaDevAttrTextureAlignment, limits.textureAlignment},
      {cudaDevAttrTexturePitchAlignment, limits.texturePitchAlignment},
      {cudaDevAttrSurfaceAlignment, limits.surfaceAlignment},
      {cudaDevAttrMaxTexture1DWidth, limits.maxTexture1D},
      {cudaDevAttrMaxTexture1DMipmappedWidth, limits.maxTexture1DMipmap},
      {cudaDevAttrMaxTextureCubemapWidth, limits.maxTextureCubemap},
      {cudaDevAttrMaxSurface1DWidth, limits.maxSurface1D},
      {cudaDevAttrMaxSurfaceCubemapWidth, limits.maxSurfaceCubemap},
      {cudaDevAttrMaxTexture2DWidth, limits.maxTexture2D[0]},
      {cudaDevAttrMaxTexture2DHeight, limits.maxTexture2D[1]},
      {cudaDevAttrMaxTexture3DWidth, limits.maxTexture3D[0]},
      {cudaDevAttrMaxTexture3DHeight, limits.maxTexture3D[1]},
      {cudaDevAttrMaxTexture3DDepth, limits.maxTexture3D[2]},
      {cudaDevAttrMaxTexture1DLayeredWidth, limits.maxTexture1DLayered[0]},
      {cudaDevAttrMaxTexture1DLayeredLayers, limits.maxTexture1DLayered[1]},
      {cudaDevAttrMaxTexture2DLayeredWidth, limits.maxTexture2DLayered[0]},
      {cudaDevAttrMaxTexture2DLayeredHeight, limits.maxTexture2DLayered[1]},
      {cudaDevAttrMaxTexture2DLayeredLayers, limits.maxTexture2DLayered[2]},
      {cudaDevAttrMaxTextureCubemapLayeredWidth, limits.maxTextureCubemapLayered[0]},
      {cudaDevAttrMaxTextureCubemapLayeredLayers, limits.maxTextureCubemapLayered[1]},
      {cudaDevAttrMaxSurface2DWidth, limits.maxSurface2D[0]},
      {cudaDevAttrMaxSurface2DHeight, limits.maxSurface2D[1]},
      {cudaDevAttrMaxSurface3DWidth, limits.maxSurface3D[0]},
      {cudaDevAttrMaxSurface3DHeight, limits.maxSurface3D[1]},
      {cudaDevAttrMaxSurface3DDepth, limits.maxSurface3D[2]},
      {cudaDevAttrMaxSurface1DLayeredWidth, limits.maxSurface1DLayered[0]},
      {cudaDevAttrMaxSurface1DLayeredLayers, limits.maxSurface1DLayered[1]},
      {cudaDevAttrMaxSurface2DLayeredWidth, limits.maxSurface2DLayered[0]},
      {cudaDevAttrMaxSurface2DLayeredHeight, limits.maxSurface2DLayered[1]},
      {cudaDevAttrMaxSurface2DLayeredLayers, limits.maxSurface2DLayered[2]},
      {cudaDevAttrMaxSurfaceCubemapLayeredWidth, limits.maxSurfaceCubemapLayered[0]},
      {cudaDevAttrMaxSurfaceCubemapLayeredLayers, limits.maxSurfaceCubemapLayered[1]},
      {cudaDevAttrMaxTexture2DGatherWidth, limits.maxTexture2DGather[0]},
      {cudaDevAttrMaxTexture2DGatherHeight, limits.maxTexture2DGather[1]},
      {cudaDevAttrMaxTexture2DMipmappedWidth, limits.maxTexture2DMipmap[0]},
      {cudaDevAttrMaxTexture2DMipmappedHeight, limits.maxTexture2DMipmap[1]},
      {cudaDevAttrMaxTexture2DLinearWidth, limits.maxTexture2DLinear[0]},
      {cudaDevAttrMaxTexture2DLinearHeight, limits.maxTexture2DLinear[1]},
      {cudaDevAttrMaxTexture2DLinearPitch, limits.maxTexture2DLinear[2]},
      {cudaDevAttrMaxTexture3DWidthAlt, limits.maxTexture3DAlt[0]},
      {cudaDevAttrMaxTexture3DHeightAlt, limits.maxTexture3DAlt[1]},
      {cudaDevAttrMaxTexture3DDepthAlt, limits.maxTexture3DAlt[2]},
  };
}

Attributes attributes_of(const cudaDeviceProp& limits) {
  const cards::Throughputs& rates = card_model().throughput;
  Attributes attributes{
      {cudaDevAttrMultiProcessorCount, limits.multiProcessorCount},
      {cudaDevAttrWarpSize, limits.warpSize},
      {cudaDevAttrMaxThreadsPerBlock, limits.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, limits.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, limits.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, limits.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, limits.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, limits.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, limits.maxGridSize[2]},
      {cudaDevAttrMaxThreadsPerMultiProcessor, limits.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, limits.maxBlocksPerMultiProcessor},
      {cudaDevAttrMaxRegistersPerBlock, limits.regsPerBlock},
      {cudaDevAttrMaxRegistersPerMultiprocessor, limits.regsPerMultiprocessor},
      {cudaDevAttrMaxSharedMemoryPerBlock, limits.sharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, limits.sharedMemPerBlockOptin},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, limits.sharedMemPerMultiprocessor},
      {cudaDevAttrTotalConstantMemory, limits.totalConstMem},
      {cudaDevAttrUnifiedAddressing, limits.unifiedAddressing},
      {cudaDevAttrManagedMemory, limits.managedMemory},
      {cudaDevAttrMemoryPoolsSupported, limits.memoryPoolsSupported},
      {cudaDevAttrComputeMode, cudaComputeModeDefault},
      {cudaDevAttrClockRate, 1000 * card_model().limits.megahertz},
      {cudaDevAttrMemoryClockRate, 1000 * card_model().limits.memory_megahertz},
      {cudaDevAttrGlobalMemoryBusWidth, limits.memoryBusWidth},
      {cudaDevAttrL2CacheSize, limits.l2CacheSize},
      {cudaDevAttrMaxPitch, limits.memPitch},
      {cudaDevAttrReservedSharedMemoryPerBlock, limits.reservedSharedMemPerBlock},
      {cudaDevAttrCanMapHostMemory, limits.canMapHostMemory},
      {cudaDevAttrConcurrentKernels, limits.concurrentKernels},
      {cudaDevAttrCooperativeLaunch, limits.cooperativeLaunch},
      {cudaDevAttrAsyncEngineCount, limits.asyncEngineCount},
      {cudaDevAttrStreamPrioritiesSupported, limits.streamPrioritiesSupported},
      {cudaDevAttrGlobalL1CacheSupported, limits.globalL1CacheSupported},
      {cudaDevAttrLocalL1CacheSupported, limits.localL1CacheSupported},
      {cudaDevAttrConcurrentManagedAccess, limits.concurrentManagedAccess},
      {cudaDevAttrComputePreemptionSupported, limits.computePreemptionSupported},
      {cudaDevAttrHostRegisterSupported, limits.hostRegisterSupported},
      {cudaDevAttrCanUseHostPointerForRegisteredMem, limits.canUseHostPointerForRegisteredMem},
      {cudaDevAttrGpuOverlap, 1},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio,
       std::lround(rates.single_precision / rates.double_precision)},
  };
  attributes.merge(attributes_of_textures(limits));
  return attributes;
}

}  // namespace

int card_attribute(cudaDeviceAttr attribute) {
  static const Attributes values = attributes_of(card());
  return values.contains(attribute) ? static_cast<int>(values.at(attribute)) : 0;
}

}  // namespace warplens::sim
