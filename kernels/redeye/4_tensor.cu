// The match as matrix products, on tensor cores.
//
// Sliding one row of the template along 16 pixels is multiplying by a banded matrix of its bytes,
// and one instruction does that for eight such groups at once, exactly. A band of ones gives the
// window's sums in the same way. A warp takes one channel, and walks down a strip 128 pixels wide.
//
// Watch the stages: the match now takes less time than the sort.
#include "core/bytes.cuh"
#include "core/tensor_cores.cuh"
#include "redeye/redeye.hpp"

namespace warplens::redeye {
namespace {

constexpr int group_width = 16;               // The pixels that one column of a product scores.
constexpr int strip_width = 8 * group_width;  // A product has eight columns.
constexpr int strip_height = 64;
constexpr int rows_at_once = 8;  // Each row that is loaded serves this many rows of scores.
constexpr int chunk = 32;        // The bytes of a row that one product takes.
constexpr int half_chunk = 16;   // A row may end in half a chunk, whose product costs half as much.

// This limits a thread's registers. It is the most blocks at which the compiler spills next to
// none.
constexpr int blocks_per_sm([[maybe_unused]] int half_chunks) {
#if __CUDA_ARCH__ == 900
  return 6;
#elif __CUDA_ARCH__ >= 1000
  return half_chunks == 3 ? 2 : 4;
#else
  return 4;
#endif
}

/// D += A * B on tensor cores, where A has 16 by 16 bytes and B has 16 by 8. The 32 lanes call it
/// together, and each holds a part of every matrix. With g = lane / 4 and q = lane % 4, those are:
///   A  word q of row g and of row g + 8
///   B  word q of column g
///   D  (g, 2q), (g, 2q + 1), (g + 8, 2q) and (g + 8, 2q + 1)
__device__ void add_product(int (&d)[4], uint2 a, unsigned b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.s32.u8.u8.s32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
      : "r"(a.x), "r"(a.y), "r"(b));
#else
  // Compute capability 7.5 has only an instruction that does eight of the rows.
  const auto eight_rows = [](int& left, int& right, unsigned rows, unsigned column) {
    asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
        : "+r"(left), "+r"(right)
        : "r"(rows), "r"(column));
  };
  eight_rows(d[0], d[1], a.x, b);
  eight_rows(d[2], d[3], a.y, b);
#endif
}

/// The same for a whole chunk. The further words are number q + 4.
__device__ void add_product(int (&d)[4], uint4 a, uint2 b) { multiply_bytes(d, a, b); }

/// A lane's part of matrix A, for its part of matrix B.
__device__ uint4 load_band(const uint4* band, uint2 /*whole*/) { return __ldg(band); }
__device__ uint2 load_band(const uint4* band, unsigned /*half*/) {
  return __ldg(reinterpret_cast<const uint2*>(band));
}

/// Calls `work(words, c)` for each chunk c of a row, with this lane's words of it.
template <int Unroll, class Work>
__device__ void for_each_chunk(const uint8_t* row, int half_chunks, const Work& work) {
  const int quarter = threadIdx.x % 4;
#pragma unroll Unroll
  for (int c = 0; c < divide_up(half_chunks, 2); ++c) {
    if (half_chunks % 2 == 0 || c < half_chunks / 2) {
      work(reinterpret_cast<const uint2*>(row + c * chunk) + quarter, c);
    } else {
      work(reinterpret_cast<const unsigned*>(row + c * chunk) + quarter, c);
    }
  }
}

/// The channels apart, with their edge pixels repeated so that a window starts at its own pixel.
struct Planes {
  uint8_t* data;
  int pitch, height;
  __device__ uint8_t* row(int channel, int y) const {
    return data + (size_t(channel) * height + y) * pitch;
  }
};

/// The lanes' parts of the banded matrices: [channel][chunk][row], and then ones, [chunk].
struct Bands {
  const uint4* data;
  int half_chunks;
};

__global__ void split_channels(Job job, Planes planes) {
  const unsigned words = planes.pitch / 4, index = blockIdx.x * blockDim.x + threadIdx.x;
  const int x = index % words * 4, y = index / words;
  if (y >= planes.height) return;
  const ImageView<const unsigned> input = job.input.as<const unsigned>();
  const int row = min(max(y - job.eye.height / 2, 0), input.height - 1);
  unsigned pixels[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int column = min(max(x + i - job.eye.width / 2, 0), input.width - 1);
    pixels[i] = input.data[row * input.stride + column];
  }
#pragma unroll
  for (int channel = 0; channel < 3; ++channel) {
    *reinterpret_cast<unsigned*>(planes.row(channel, y) + x) =
        gather_byte(channel, pixels[0], pixels[1], pixels[2], pixels[3]);
  }
}

/// Squares four bytes, into a word of low bytes and a word of high ones.
__device__ void square_bytes(unsigned bytes, unsigned& low, unsigned& high) {
  const auto two_squares = [](unsigned pair) {
    return (pair & 0xff) * (pair & 0xff) + (pair & 0xff00) * (pair & 0xff00);
  };
  const unsigned first = two_squares(bytes), second = two_squares(bytes >> 16);
  low = pick_bytes<0, 2, 4, 6>(first, second);
  high = pick_bytes<1, 3, 5, 7>(first, second);
}

__device__ void square_bytes(uint2 bytes, uint2& low, uint2& high) {
  square_bytes(bytes.x, low.x, high.x);
  square_bytes(bytes.y, low.y, high.y);
}

/// Adds a row to this lane's four windows, or with a Sign of -1 takes it out.
template <int Sign>
__device__ void add_row(WindowSums (&windows)[4], const uint8_t* row, const uint4* ones,
                        int half_chunks) {
  int values[4]{}, lows[4]{}, highs[4]{};
  for_each_chunk<2>(row, half_chunks, [&]<class Words>(const Words* words, int c) {
    const Words bytes = __ldg(words);
    const auto band = load_band(ones + c * warp_size, bytes);
    Words low, high;
    square_bytes(bytes, low, high);
    add_product(values, band, bytes);
    add_product(lows, band, low);
    add_product(highs, band, high);
  });
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    windows[i].values += Sign * values[i];
    windows[i].squares += Sign * (lows[i] + 256 * highs[i]);
  }
}

/// One chunk of `steps` rows of the template. `load` gives this lane's words of a row.
template <class Load>
__device__ void multiply_chunk(int (&products)[rows_at_once][4], const uint8_t* rows, int pitch,
                               const uint4* bands, int steps, const Load& load) {
  uint2 ring[rows_at_once];  // Going down the template brings in one new row per step.
#pragma unroll
  for (int i = 0; i < rows_at_once - 1; ++i, rows += pitch) ring[i] = load(rows);
  const auto step = [&](int phase) {
    ring[(phase + rows_at_once - 1) % rows_at_once] = load(rows + phase * pitch);
    const uint4 band = __ldg(bands + phase * warp_size);
#pragma unroll
    for (int i = 0; i < rows_at_once; ++i)
      multiply_bytes(products[i], band, ring[(phase + i) % rows_at_once]);
  };
#pragma unroll 1  // Unrolled further, it spills registers with some compilers.
  for (; steps >= rows_at_once; steps -= rows_at_once) {
#pragma unroll
    for (int phase = 0; phase < rows_at_once; ++phase) step(phase);
    rows += rows_at_once * pitch;
    bands += rows_at_once * warp_size;
  }
#pragma unroll
  for (int phase = 0; phase < rows_at_once - 1; ++phase) {
    if (phase < steps) step(phase);
  }
}

__device__ void multiply_rows(int (&products)[rows_at_once][4], const uint2* words, int pitch,
                              const uint4* bands, int eye_height) {
  multiply_chunk(products, reinterpret_cast<const uint8_t*>(words), pitch, bands, eye_height,
                 [](const uint8_t* row) { return __ldg(reinterpret_cast<const uint2*>(row)); });
}

/// Half a chunk from the template's upper half and one from its lower half fill a whole product.
__device__ void multiply_rows(int (&products)[rows_at_once][4], const unsigned* words, int pitch,
                              const uint4* bands, int eye_height) {
  const int steps = divide_up(eye_height, 2), lower_half = steps * pitch;
  multiply_chunk(products, reinterpret_cast<const uint8_t*>(words), pitch, bands, steps,
                 [=](const uint8_t* row) {
                   return uint2{__ldg(reinterpret_cast<const unsigned*>(row)),
                                __ldg(reinterpret_cast<const unsigned*>(row + lower_half))};
                 });
}

/// With HalfChunks fixed, the loops over them unroll. 0 leaves an even number to run time.
template <int HalfChunks>
__global__ void __launch_bounds__(3 * warp_size, blocks_per_sm(HalfChunks))
    match_tensor(const __grid_constant__ Job job, Planes planes, Bands bands) {
  __shared__ float correlations[3][rows_at_once][strip_width];
  const int lane = threadIdx.x % 32, channel = threadIdx.x / 32;
  const int group = lane / 4, quarter = lane % 4;
  const int half_chunks = HalfChunks ? HalfChunks : bands.half_chunks / 2 * 2;
  const int chunks = divide_up(half_chunks, 2), eye_height = job.eye.height;
  const int strips_across = divide_up(job.input.width, strip_width), pitch = planes.pitch;
  const int left = blockIdx.x % strips_across * strip_width,
            top = blockIdx.x / strips_across * strip_height;
  // Column g of a product is the group of 16 pixels that starts 16g into the strip.
  const uint8_t* rows = planes.row(channel, top) + left + group_width * group;
  const uint4* eye = bands.data + channel * chunks * eye_height * warp_size + lane;
  const uint4* ones = bands.data + 3 * chunks * eye_height * warp_size + lane;

  WindowSums windows[4];
#pragma unroll 4
  for (int v = 0; v < eye_height - 1; ++v) add_row<1>(windows, rows + v * pitch, ones, half_chunks);
  for (int y = top; y < min(top + strip_height, job.input.height);
       y += rows_at_once, rows += rows_at_once * pitch) {
    int products[rows_at_once][4]{};
    for_each_chunk<1>(rows, half_chunks, [&](const auto* words, int c) {
      multiply_rows(products, words, pitch, eye + c * eye_height * warp_size, eye_height);
    });
    __syncthreads();  // The last rows' correlations have been read.
#pragma unroll
    for (int row = 0; row < rows_at_once; ++row) {
      add_row<1>(windows, rows + (row + eye_height - 1) * pitch, ones, half_chunks);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        windows[i].products = products[row][i];
        // Element i of D: its column is a group of pixels, and its row a pixel within that.
        const int x = group_width * (2 * quarter + i % 2) + group + i / 2 * 8;
        // The exclusive or sends lanes that would meet in one bank to different banks.
        correlations[channel][row][x ^ 8 * quarter] =
            correlation(windows[i], job.eye_channels[channel]);
      }
      add_row<-1>(windows, rows + row * pitch, ones, half_chunks);
    }
    __syncthreads();  // All three channels are there.
    for (int row = channel; row < rows_at_once && y + row < job.input.height; row += 3) {
#pragma unroll
      for (int part = 0; part < strip_width / warp_size; ++part) {
        const int x = part * warp_size + lane, at = x ^ 8 * part;
        const float score =
            correlations[0][row][at] * correlations[1][row][at] * correlations[2][row][at];
        float* scores = job.scores.data + (y + row) * job.scores.stride;
        if (left + x < job.input.width) __stcs(&scores[left + x], score);
      }
    }
  }
}

/// Laid out as matrix A of add_product, but with a lane's two words of a row side by side.
Bands make_bands(ImageView<const uchar4> eye, Setup& setup) {
  constexpr int bytes_per_lane = sizeof(uint4);
  // Only the usual templates have a kernel that ends in half a chunk.
  const int needed = divide_up(eye.width + group_width - 1, half_chunk);
  const int half_chunks = needed == 3 ? 3 : round_up(needed, 2);
  const int chunks = divide_up(half_chunks, 2);
  const int eye_bands = 3 * chunks * eye.height;
  const Span<uint8_t> bytes =
      setup.host_scratch<uint8_t>((eye_bands + chunks) * warp_size * bytes_per_lane);
  for (int i = 0; i < bytes.size; ++i) {
    const int band = i / bytes_per_lane / warp_size, lane = i / bytes_per_lane % warp_size;
    const int word = i % bytes_per_lane / 4;
    const bool of_eye = band < eye_bands;
    const int c = of_eye ? band / eye.height % chunks : band - eye_bands;
    const bool is_half = c == half_chunks / 2;
    const int row = lane / 4 + word % 2 * 8;
    const int column = (is_half ? 4 * (lane % 4) : 8 * (lane % 4) + word / 2 * 4) + i % 4;
    const int u = c * chunk + column - row;  // Each row of A has the template one pixel further on.
    const int v = band % eye.height + (is_half ? word / 2 * divide_up(eye.height, 2) : 0);
    if (u < 0 || u >= eye.width || (of_eye && v >= eye.height)) continue;
    bytes[i] = of_eye ? channel_of(eye.at(u, v), band / eye.height / chunks) : 1;
  }
  return {reinterpret_cast<const uint4*>(setup.upload(bytes.read_only()).data), half_chunks};
}

Launch prepare(const Job& job, Setup& setup) {
  decline_without_tensor_cores();
  const Launch match = prepare_tensor_match(job, setup);
  const Launch sort_and_repair = prepare_sort_and_repair_on_gpu(job, setup);
  return setup.launch([=](Run& run) {
    run.stage("match", [&] { match(run); });
    sort_and_repair(run);
  });
}

const Registration registration{prepare,
                                {.idea = "Exact matrix products on tensor cores",
                                 .block_sizes = only_block_size(3 * warp_size),
                                 .stage_choices = {"sort"},
                                 .tensor_cores = true}};

}  // namespace

Launch prepare_tensor_match(const Job& job, Setup& setup) {
  const Bands bands = make_bands(job.eye, setup);
  const int strips_across = divide_up(job.input.width, strip_width);
  Planes planes{nullptr,
                strips_across * strip_width +
                    round_up(bands.half_chunks * half_chunk - group_width, strip_width),
                round_up(job.input.height, rows_at_once) + round_up(job.eye.height, 2) - 1};
  planes.data = setup.scratch<uint8_t>(size_t{3} * planes.pitch * planes.height).data;
  constexpr int splitting_threads = 256;
  const size_t words = size_t(planes.pitch / 4) * planes.height;
  const unsigned splitting_blocks = (words + splitting_threads - 1) / splitting_threads;
  const int strips = strips_across * divide_up(job.input.height, strip_height);
  auto match = match_tensor<0>;
  if (bands.half_chunks == 3) match = match_tensor<3>;
  if (bands.half_chunks == 4) match = match_tensor<4>;
  return setup.launch([=](Run& run) {
    split_channels<<<splitting_blocks, splitting_threads, 0, run.stream>>>(job, planes);
    match<<<strips, 3 * warp_size, 0, run.stream>>>(job, planes, bands);
  });
}

}  // namespace warplens::redeye
