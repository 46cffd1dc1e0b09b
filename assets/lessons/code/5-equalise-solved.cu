// Spreads the grey levels evenly from black to white.

// Each thread counts 16 pixels. A block has 256 threads.
__global__ void count(const unsigned char* in, int n,
                      int* counts) {
  __shared__ int own[256];
  own[threadIdx.x] = 0;
  __syncthreads();  // The bins are zero.
  for (int k = 0; k < 16; ++k) {
    int i = (blockIdx.x * 16 + k) * 256 + threadIdx.x;
    if (i < n) atomicAdd(&own[in[i]], 1);
  }
  __syncthreads();  // The block has finished counting.
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

// Hillis and Steele's scan, in one block of 256 threads.
__global__ void accumulate(int* counts) {
  __shared__ int sums[256];
  int t = threadIdx.x;
  sums[t] = counts[t];
  for (int step = 1; step < 256; step *= 2) {
    __syncthreads();  // The last step is finished.
    int before = t >= step ? sums[t - step] : 0;
    __syncthreads();  // All have read before any writes.
    sums[t] += before;
  }
  counts[t] = sums[t];
}

__global__ void look_up(const unsigned char* in,
                        unsigned char* out, int n,
                        const int* sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 255.0f * sums[in[i]] / n;
}

void launch(const unsigned char* in, unsigned char* out,
            int width, int height) {
  int n = width * height;
  int* counts;
  // Warplens reports any error.
  if (cudaMalloc(&counts, 256 * sizeof(int)) != cudaSuccess)
    return;
  cudaMemset(counts, 0, 256 * sizeof(int));
  count<<<(n + 4095) / 4096, 256>>>(in, n, counts);
  accumulate<<<1, 256>>>(counts);
  look_up<<<(n + 255) / 256, 256>>>(in, out, n, counts);
  cudaFree(counts);
}
