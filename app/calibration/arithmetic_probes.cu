#include "calibration/arithmetic_probes.hpp"

#include <cuda_fp16.h>
#include <mma.h>

#include <array>
#include <utility>

#include "calibration/cycle_count.cuh"

namespace warplens::calibration {
namespace {

constexpr int unrolled = 32;
constexpr int table_words = 1024;
constexpr int most_chains = 4;

__constant__ unsigned constant_zeros[32];

/// Values that the compiler cannot know.
struct Operands {
  unsigned zero = 0;
  cudaTextureObject_t zeros = 0;
};

template <Probe Kind>
using Value = std::conditional_t<Kind == Probe::double_precision, double, unsigned>;

template <Probe Kind>
__device__ Value<Kind> step(Value<Kind> x, const Operands& operands, const unsigned* table) {
  const unsigned zero = operands.zero;
  if constexpr (Kind == Probe::single_precision) {
    asm volatile("fma.rn.f32 %0, %0, %0, %1;" : "+r"(x) : "r"(zero));
  } else if constexpr (Kind == Probe::double_precision) {
    asm volatile("fma.rn.f64 %0, %0, %0, %0;" : "+d"(x));
  } else if constexpr (Kind == Probe::half_pairs) {
    asm volatile("fma.rn.f16x2 %0, %0, %0, %1;" : "+r"(x) : "r"(zero));
  } else if constexpr (Kind == Probe::integer) {
    x = __funnelshift_l(x, zero, x);
  } else if constexpr (Kind == Probe::integer_multiply) {
    asm volatile("mad.lo.u32 %0, %0, %0, %1;" : "+r"(x) : "r"(zero));
  } else if constexpr (Kind == Probe::special_function) {
    asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+r"(x));
  } else if constexpr (Kind == Probe::conversion) {
    x = __float2int_rz(__uint_as_float(x));
  } else if constexpr (Kind == Probe::double_conversion) {
    x = __double2hiint(__uint_as_float(x));
  } else if constexpr (Kind == Probe::shuffle) {
    x = __shfl_sync(~0U, x, static_cast<int>(x));
  } else if constexpr (Kind == Probe::shared) {
    x = *reinterpret_cast<const unsigned*>(reinterpret_cast<const char*>(table) + x);
  } else if constexpr (Kind == Probe::constant) {
    x = *reinterpret_cast<const unsigned*>(reinterpret_cast<const char*>(constant_zeros) + x);
  } else {
    x = __float_as_uint(tex2D<float>(operands.zeros, __uint_as_float(x), 0));
  }
  return x;
}

template <Probe Kind, int Chains>
__global__ void __launch_bounds__(1024) repeat(long long* cycles, int passes, Operands operands) {
  // Each word holds its own offset, so that a chain of loads stays where it starts.
  __shared__ unsigned table[table_words];
  for (unsigned i = threadIdx.x; i < table_words; i += blockDim.x) table[i] = 4 * i + operands.zero;
  Value<Kind> values[Chains];
  for (int chain = 0; chain < Chains; ++chain)
    values[chain] = 4 * (chain + (Kind == Probe::shared ? 1 : operands.zero) * threadIdx.x % 32);
  count_cycles(cycles, [&] {
#pragma unroll 1
    for (int pass = 0; pass < passes; ++pass) {
#pragma unroll
      for (int i = 0; i < unrolled * Chains; ++i)
        values[i % Chains] = step<Kind>(values[i % Chains], operands, table);
    }
    unsigned sum = 0;
    for (const auto value : values) sum += static_cast<unsigned>(value);
    return sum;
  });
}

__global__ void __launch_bounds__(512) multiply_tiles(long long* cycles, int passes, float zero) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> sums[most_chains];
  fill_fragment(a, __float2half(zero));
  fill_fragment(b, __float2half(zero));
  for (int chain = 0; chain < most_chains; ++chain) fill_fragment(sums[chain], zero + chain);
  count_cycles(cycles, [&] {
    for (int pass = 0; pass < passes; ++pass) {
      for (auto& sum : sums) mma_sync(sum, a, b, sum);
    }
    float total = 0;
    for (const auto& sum : sums) {
      for (const float element : sum.x) total += element;
    }
    return __float_as_uint(total);
  });
}

__global__ void pass_barriers(long long* cycles, int passes) {
  count_cycles(cycles, [&] {
#pragma unroll 1
    for (int pass = 0; pass < passes; ++pass) {
#pragma unroll
      for (int i = 0; i < unrolled; ++i) __syncthreads();
    }
    return 0U;
  });
}

__global__ void loop(long long* cycles, int passes) {
  count_cycles(cycles, [&] {
    unsigned x = threadIdx.x;
#pragma unroll 1
    for (int pass = 0; pass < passes; ++pass) asm volatile("mul.lo.u32 %0, %0, %0;" : "+r"(x));
    return x;
  });
}

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

/// A texture of zeros.
class Texture {
 public:
  explicit Texture(Device device) : texels_(side * side * sizeof(float), device) {
    texels_.fill(0);
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {texels_.data(), cudaCreateChannelDesc<float>(), side, side,
                            side * sizeof(float)};
    const cudaTextureDesc sampling{};
    check_cuda(cudaCreateTextureObject(&object_, &resource, &sampling, nullptr));
  }
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture() { static_cast<void>(cudaDestroyTextureObject(object_)); }

  [[nodiscard]] cudaTextureObject_t object() const { return object_; }

 private:
  static constexpr size_t side = 128;
  Buffer texels_;
  cudaTextureObject_t object_ = 0;
};

/// The difference of a long and a short run leaves out whatever happens only once.
template <class Kernel, class... Arguments>
double cycles_per_pass(Device device, Kernel kernel, int threads, Arguments... arguments) {
  constexpr int passes = 32;
  const auto run = [&](int count) {
    return read_cycles(device, [&](long long* cycles, cudaStream_t stream) {
      kernel<<<1, threads, 0, stream>>>(cycles, count, arguments...);
    });
  };
  run(passes);
  return (run(3 * passes) - run(passes)) / (2 * passes);
}

template <int Chains>
double cycles_per_step(Probe probe, Device device, int threads) {
  const auto kernels = []<size_t... Kinds>(std::index_sequence<Kinds...>) {
    return std::array{repeat<static_cast<Probe>(Kinds), Chains>...};
  }(std::make_index_sequence<static_cast<size_t>(Probe::texture) + 1>());
  const Texture texture(device);
  return cycles_per_pass(device, kernels.at(static_cast<size_t>(probe)), threads,
                         Operands{0, texture.object()}) /
         (unrolled * Chains);
}

}  // namespace

double latency_of(Probe probe, Device device) { return cycles_per_step<1>(probe, device, 32); }

double throughput_of(Probe probe, Device device) {
  constexpr int threads = 1024;
  return threads / cycles_per_step<most_chains>(probe, device, threads);
}

double tensor_multiply_adds_per_cycle(Device device) {
  constexpr int warps = 16;
  return warps * most_chains * 16 * 16 * 16 /
         cycles_per_pass(device, multiply_tiles, 32 * warps, 0.0F);
}

double cycles_per_barrier(Device device) {
  return cycles_per_pass(device, pass_barriers, 128) / unrolled;
}

double cycles_per_branch(Device device) { return cycles_per_pass(device, loop, 32); }

void enqueue_spin(int multiprocessors, int64_t cycles, cudaStream_t stream) {
  spin<<<multiprocessors, 32, 0, stream>>>(cycles);
}

}  // namespace warplens::calibration
