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

}  // namespace warplens::studies
