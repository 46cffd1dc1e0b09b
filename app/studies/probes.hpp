// Small kernels that measure the card itself. Each enqueues its work on a stream.
#pragma once

#include "core/views.hpp"

namespace warplens::studies {

/// These two return how many operations they have enqueued, counting a multiply-add as two.
double enqueue_float_arithmetic(cudaStream_t stream, float* sink);
double enqueue_tensor_arithmetic(cudaStream_t stream, int* sink);

inline constexpr int striding_threads = 256;

/// Grey, by any number of blocks that stride over the pixels.
void enqueue_striding_grey(cudaStream_t stream, int blocks, Span<const uchar4> input,
                           uint8_t* output);
/// How many of its blocks the GPU holds at once.
int resident_striding_blocks();

/// A map with enough arithmetic to last about as long as a transfer.
void enqueue_heavy_map(cudaStream_t stream, Span<uchar4> pixels);

/// What the runtime says to a launch of this shape, of a kernel that does nothing.
cudaError_t try_empty_launch(cudaStream_t stream, int blocks, int block_size, size_t shared_bytes);

inline constexpr int stencil_taps = 32;

/// A stencil along an array, unrolled by 1, 2, 4, 8 or else wholly. `input` is longer by its taps.
void enqueue_stencil(cudaStream_t stream, int unroll_factor, const float* input,
                     Span<float> output);

inline constexpr int costly_rounds = 2000;

/// These two give the same costly result for each value that is above a threshold, or in a list.
void enqueue_sparse_map(cudaStream_t stream, Span<const float> values, float threshold,
                        float* results);
void enqueue_dense_map(cudaStream_t stream, const float* values, Span<const unsigned> kept,
                       float* results);

}  // namespace warplens::studies
