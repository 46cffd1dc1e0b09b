// Shows how far each row is from each column.
//
// It is a matrix product, with |a - b| in place of a * b.
// Warplens launches it in blocks of 16 by 16 threads.

__global__ void distances(const float* in, float* out,
                          int width, int height) {
  __shared__ float a[16][16], b[16][16];
  int u = threadIdx.x, v = threadIdx.y;
  int x = blockIdx.x * 16 + u, y = blockIdx.y * 16 + v;
  int n = min(width, height);
  float sum = 0;
  for (int first = 0; first < n; first += 16) {
    bool has_a = y < height && first + u < n;
    bool has_b = x < width && first + v < n;
    a[v][u] = has_a ? in[y * width + first + u] : 0;
    b[v][u] = has_b ? in[(first + v) * width + x] : 0;
    __syncthreads();  // The tiles are whole.
    for (int k = 0; k < 16; ++k)
      sum += fabsf(a[v][k] - b[k][u]);
    __syncthreads();  // Nobody still reads them.
  }
  if (x < width && y < height) out[y * width + x] = sum / n;
}
