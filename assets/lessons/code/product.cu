// Multiplies a picture by itself, as a matrix of its light.
//
// A is its first n columns and B its first n rows, where n is
// its shorter side. The product is scaled so that it can be
// seen.

__global__ void strided(const float* in, float* out, int width,
                        int height) {
  int x = blockIdx.x * 16 + threadIdx.y;
  int y = blockIdx.y * 16 + threadIdx.x;
  if (x >= width || y >= height) return;
  int n = min(width, height);
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += in[y * width + k] * in[k * width + x];
  out[y * width + x] = 8 * sum / n;
}

__global__ void coalesced(const float* in, float* out,
                          int width, int height) {
  int x = blockIdx.x * 16 + threadIdx.x;
  int y = blockIdx.y * 16 + threadIdx.y;
  if (x >= width || y >= height) return;
  int n = min(width, height);
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += in[y * width + k] * in[k * width + x];
  out[y * width + x] = 8 * sum / n;
}

__global__ void tiled(const float* in, float* out, int width,
                      int height) {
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
    for (int k = 0; k < 16; ++k) sum += a[v][k] * b[k][u];
    __syncthreads();  // Nobody still reads them.
  }
  if (x < width && y < height) out[y * width + x] = 8 * sum / n;
}
