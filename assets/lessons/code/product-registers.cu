// Multiplies a picture by itself, as a matrix of its light.
//
// A is its first n columns and B its first n rows, where n is
// its shorter side. The product is scaled so that it can be
// seen.

// A thread makes 4 by 4 elements, which lie 16 apart.
__global__ void register_tiles(const float* in, float* out,
                               int width, int height) {
  __shared__ float a[64][16], b[16][64];
  int u = threadIdx.x, v = threadIdx.y;
  int x = blockIdx.x * 64 + u, y = blockIdx.y * 64 + v;
  int n = min(width, height);
  float sums[4][4] = {};
  for (int first = 0; first < n; first += 16) {
    for (int i = 0; i < 64; i += 16) {
      bool has_a = y + i < height && first + u < n;
      bool has_b = x + i < width && first + v < n;
      a[v + i][u] = has_a ? in[(y + i) * width + first + u] : 0;
      b[v][u + i] = has_b ? in[(first + v) * width + x + i] : 0;
    }
    __syncthreads();  // The tiles are whole.
    for (int k = 0; k < 16; ++k) {
      float from_a[4], from_b[4];
      for (int i = 0; i < 4; ++i) {
        from_a[i] = a[v + 16 * i][k];
        from_b[i] = b[k][u + 16 * i];
      }
      for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j)
          sums[i][j] += from_a[i] * from_b[j];
      }
    }
    __syncthreads();  // Nobody still reads them.
  }
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      int row = y + 16 * i, column = x + 16 * j;
      if (row < height && column < width)
        out[row * width + column] = 8 * sums[i][j] / n;
    }
  }
}

void launch(const float* in, float* out, int width,
            int height) {
  dim3 grid((width + 63) / 64, (height + 63) / 64);
  register_tiles<<<grid, dim3(16, 16)>>>(in, out, width,
                                         height);
}
