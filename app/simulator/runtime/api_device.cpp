// The device, and errors. cudaGetErrorName and cudaCreateChannelDesc are left to the real runtime.
#include <format>

#include "simulator/runtime/card.hpp"
#include "simulator/runtime/runtime.hpp"

namespace warplens::sim {
namespace {

/// A whole program that was told of a newer card would launch kernels that `__CUDA_ARCH__` left
/// empty.
int capability_told_by(const Runtime& runtime) {
  return runtime.monitor() != nullptr ? runtime.monitor()->settings.capability
                                      : card_model().limits.compute_capability;
}

}  // namespace

extern "C" {

cudaError_t cudaPeekAtLastError() {
  const cudaError_t fault = Runtime::instance().known_fault();
  if (Runtime::last_error() != cudaSuccess && Runtime::instance().monitor() != nullptr)
    call_regardless([](Runtime& runtime) { runtime.monitor()->on_error_checked(); });
  return fault == cudaSuccess ? Runtime::last_error() : fault;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  Runtime::last_error() = cudaSuccess;
  return error;
}

const char* cudaGetErrorString(cudaError_t error) {
  const char* lack = Runtime::instance().last_lack();
  if (error == cudaErrorNotSupported && lack != nullptr) return lack;
  return reinterpret_cast<decltype(&cudaGetErrorString)>(dlsym(RTLD_NEXT, __func__))(error);
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return call_regardless([&](Runtime&) { answer(version) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaGetDeviceCount(int* count) {
  return call_regardless([&](Runtime&) { answer(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
  return call_regardless([&](Runtime&) { answer(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
  return call_regardless([&](Runtime&) { require(device == 0, cudaErrorInvalidDevice); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return call_regardless([&](Runtime&) {
    require(wanted != nullptr);
    answer(device) = 0;
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return call_regardless([&](Runtime& runtime) {
    require((flags & ~unsigned{cudaDeviceMask}) == 0);
    runtime.preferences.device_flags = flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return call_regardless(
      [&](Runtime& runtime) { answer(flags) = runtime.preferences.device_flags; });
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return call_regardless([&](Runtime&) {
    require(device == 0 && peer == 0, cudaErrorInvalidDevice);
    answer(can_access) = 0;  // A device is not its own peer.
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return call_regardless([&](Runtime& runtime) {
    require(device == 0, cudaErrorInvalidDevice);
    answer(properties) = card();
    properties->major = capability_told_by(runtime) / 10;
    properties->minor = capability_told_by(runtime) % 10;
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return call_regardless([&](Runtime& runtime) {
    require(device == 0, cudaErrorInvalidDevice);
    require(attribute > 0 && attribute < cudaDevAttrMax);
    answer(value) = card_attribute(attribute);
    if (attribute == cudaDevAttrComputeCapabilityMajor) *value = capability_told_by(runtime) / 10;
    if (attribute == cudaDevAttrComputeCapabilityMinor) *value = capability_told_by(runtime) % 10;
  });
}

cudaError_t cudaDeviceSynchronize() {
  return call([](Runtime& runtime) {
    runtime.timeline.host_waits_for_all();
    if (Monitor* monitor = runtime.monitor()) monitor->wait_for_all();
  });
}

// These tune caches, which the simulator does not have.
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return call([&](Runtime& runtime) { runtime.preferences.cache = preference; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return call([&](Runtime& runtime) { answer(preference) = runtime.preferences.cache; });
}

cudaError_t cudaFuncSetCacheConfig(const void* /*function*/, cudaFuncCache /*preference*/) {
  return call([](Runtime&) {});
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*bank_size*/) {
  return call([](Runtime&) {});
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return call([](Runtime&) {});
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return call([&](Runtime& runtime) {
    runtime.preferences.limits[limit] = value;
    if (limit == cudaLimitMallocHeapSize) runtime.memory.heap_limit = value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return call([&](Runtime& runtime) {
    require(runtime.preferences.limits.contains(limit), cudaErrorUnsupportedLimit);
    answer(value) = runtime.preferences.limits.at(limit);
  });
}

// As on a GPU, these do nothing where no profiler is attached.
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

/// Memory outlives it here, since the program around a student's code may hold some.
cudaError_t cudaDeviceReset() {
  Runtime::last_error() = cudaSuccess;
  return call_regardless([](Runtime& runtime) {
    runtime.clear_fault();
    if (Monitor* monitor = runtime.monitor()) monitor->wait_for_all();
  });
}

/// What every function of the real runtime does that has no definition here.
cudaError_t warplens_lack_function(const char* name) {
  return call_regardless([&](Runtime&) { throw Lacks(std::format("the runtime call {}", name)); });
}
}

}  // namespace warplens::sim
