// Darkens the even columns, and lightens the odd ones.

__device__ float darken(float v) {
  for (int i = 0; i < 20; ++i) v -= 0.1f * v * (1 - v);
  return v;
}

__device__ float lighten(float v) {
  for (int i = 0; i < 20; ++i) v += 0.02f * (1 - v * v);
  return v;
}

// A block has 64 threads, and makes 64 pixels of one row.
__global__ void stripes(const unsigned char* in,
                        unsigned char* out, int width,
                        int height) {
  int t = threadIdx.x;
  int x = blockIdx.x * 64 + t;
  int y = blockIdx.y;
  if (x >= width) return;

  float v = in[y * width + x] / 255.0f;
  if (x % 2 == 0) {
    v = darken(v);
  } else {
    v = lighten(v);
  }
  out[y * width + x] = 255 * v;
}

void launch(const unsigned char* in, unsigned char* out,
            int width, int height) {
  dim3 grid((width + 63) / 64, height);
  stripes<<<grid, 64>>>(in, out, width, height);
}
