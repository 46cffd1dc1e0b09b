// Brightens a picture.

__global__ void brighten(const uchar4* in, uchar4* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  uchar4 p = in[i];
  out[i] = make_uchar4(min(p.x + 50, 255), min(p.y + 50, 255),
                       min(p.z + 50, 255), 255);
}

void launch(const uchar4* in, uchar4* out, int width,
            int height) {
  // Warplens reports any error.
  cudaStream_t streams[4];
  for (cudaStream_t& stream : streams)
    cudaStreamCreate(&stream);

  int rows = (height + 3) / 4;  // In each strip.
  for (int strip = 0; strip * rows < height; ++strip) {
    int top = strip * rows;
    int n = min(rows, height - top) * width;
    brighten<<<(n + 255) / 256, 256, 0, streams[strip]>>>(
        in + top * width, out + top * width, n);
  }

  cudaDeviceSynchronize();
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
}
