// Shows how far each row is from each column.
//
// It is a matrix product, with |a - b| in place of a * b.
// Warplens launches it in blocks of 16 by 16 threads.

__global__ void distances(const float* in, float* out,
                          int width, int height) {
  int x = blockIdx.x * 16 + threadIdx.x;
  int y = blockIdx.y * 16 + threadIdx.y;
  if (x >= width || y >= height) return;
  int n = min(width, height);
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += fabsf(in[y * width + k] - in[k * width + x]);
  out[y * width + x] = sum / n;
}
