#include <algorithm>

#include "simulator/runtime/card.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warplens::sim {
namespace {

using enum Allocation::Kind;

cudaError_t allocate(void** pointer, size_t bytes, Allocation::Kind kind) {
  return call([&](Runtime& runtime) {
    void*& result = answer(pointer);
    result = bytes == 0 ? nullptr : runtime.memory.allocate(bytes, kind).pointer();
  });
}

cudaError_t release(void* pointer, std::initializer_list<Allocation::Kind> kinds) {
  const cudaError_t error = call_regardless([&](Runtime& runtime) {
    if (pointer == nullptr) return;
    Allocation* allocation = runtime.memory.near(reinterpret_cast<uint64_t>(pointer));
    require(allocation != nullptr && allocation->data && allocation->pointer() == pointer &&
            std::ranges::count(kinds, allocation->kind) > 0);
    runtime.memory.free(*allocation);
  });
  return error == cudaSuccess ? cudaDeviceSynchronize() : error;
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) { return allocate(pointer, bytes, device); }

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  const cudaError_t error = call([&](Runtime& runtime) {
    if (!runtime.stream(stream).capture.expired()) throw Lacks("cudaMallocAsync in a graph");
  });
  return error == cudaSuccess ? allocate(pointer, bytes, device) : error;
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t row_bytes, size_t rows) {
  const size_t padded = align_up(row_bytes, card().textureAlignment);
  const cudaError_t error = call([&](Runtime&) {
    require(rows == 0 || row_bytes <= DeviceMemory::capacity / rows, cudaErrorMemoryAllocation);
    answer(pitch) = padded;
  });
  return error == cudaSuccess ? allocate(pointer, padded * rows, device) : error;
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
  return allocate(pointer, bytes, managed);
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return allocate(pointer, bytes, pinned);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return allocate(pointer, bytes, pinned);
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  return call([&](Runtime& runtime) {
    const Allocation* allocation = runtime.memory.near(reinterpret_cast<uint64_t>(on_host));
    require(allocation != nullptr && allocation->kind == pinned);
    answer(on_device) = on_host;
  });
}

cudaError_t cudaFree(void* pointer) { return release(pointer, {device, managed}); }

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t /*stream*/) { return cudaFree(pointer); }

cudaError_t cudaFreeHost(void* pointer) { return release(pointer, {pinned}); }

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return call([&](Runtime& runtime) {
    answer(free_bytes) = DeviceMemory::capacity - runtime.memory.bytes_in_use();
    answer(total_bytes) = DeviceMemory::capacity;
  });
}

// Nothing is pooled, so a pool's settings change nothing.
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int ordinal) {
  return call([&](Runtime& runtime) {
    require(ordinal == 0, cudaErrorInvalidDevice);
    answer(pool) = reinterpret_cast<cudaMemPool_t>(&runtime.memory);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*attribute*/,
                                    void* value) {
  return call([&](Runtime&) { require(pool != nullptr && value != nullptr); });
}
}

}  // namespace warplens::sim
