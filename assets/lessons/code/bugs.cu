// Turns each tile of 16 by 16 pixels upside down.
//
// The first kernel is right. Each of the others has one bug.

__global__ void correct(const uchar4* in, uchar4* out,
                        int width, int height) {
  __shared__ uchar4 tile[16][16];
  int u = threadIdx.x, v = threadIdx.y;
  int x = blockIdx.x * 16 + u, y = blockIdx.y * 16 + v;
  tile[v][u] =
      in[min(y, height - 1) * width + min(x, width - 1)];
  __syncthreads();
  if (x >= width || y >= height) return;
  out[y * width + x] = tile[15 - v][15 - u];
}

__global__ void no_guard(const uchar4* in, uchar4* out,
                         int width, int height) {
  __shared__ uchar4 tile[16][16];
  int u = threadIdx.x, v = threadIdx.y;
  int x = blockIdx.x * 16 + u, y = blockIdx.y * 16 + v;
  tile[v][u] =
      in[min(y, height - 1) * width + min(x, width - 1)];
  __syncthreads();
  out[y * width + x] = tile[15 - v][15 - u];
}

__global__ void no_barrier(const uchar4* in, uchar4* out,
                           int width, int height) {
  __shared__ uchar4 tile[16][16];
  int u = threadIdx.x, v = threadIdx.y;
  int x = blockIdx.x * 16 + u, y = blockIdx.y * 16 + v;
  tile[v][u] =
      in[min(y, height - 1) * width + min(x, width - 1)];
  if (x >= width || y >= height) return;
  out[y * width + x] = tile[15 - v][15 - u];
}

__global__ void early_return(const uchar4* in, uchar4* out,
                             int width, int height) {
  __shared__ uchar4 tile[16][16];
  int u = threadIdx.x, v = threadIdx.y;
  int x = blockIdx.x * 16 + u, y = blockIdx.y * 16 + v;
  if (x >= width || y >= height) return;
  tile[v][u] =
      in[min(y, height - 1) * width + min(x, width - 1)];
  __syncthreads();
  out[y * width + x] = tile[15 - v][15 - u];
}
