// Replaces each pixel with the mean of 129 pixels of its
// column.

constexpr int radius = 64;

// The nearest pixel that is inside the picture.
__device__ int at(const unsigned char* in, int width,
                  int height, int x, int y) {
  x = min(max(x, 0), width - 1);
  y = min(max(y, 0), height - 1);
  return in[y * width + x];
}

// Each thread makes this many pixels, one under another.
constexpr int run = 32;

__global__ void smear(const unsigned char* in,
                      unsigned char* out, int width,
                      int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int top = blockIdx.y * run;
  if (x >= width) return;

  for (int y = top; y < min(top + run, height); ++y) {
    int sum = 0;
    for (int v = -radius; v <= radius; ++v)
      sum += at(in, width, height, x, y + v);
    out[y * width + x] = sum / (2 * radius + 1);
  }
}

void launch(const unsigned char* in, unsigned char* out,
            int width, int height) {
  dim3 grid((width + 127) / 128, (height + run - 1) / run);
  smear<<<grid, 128>>>(in, out, width, height);
}
