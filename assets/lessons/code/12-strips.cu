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

  int n = width * height;
  brighten<<<(n + 255) / 256, 256, 0, streams[0]>>>(in, out, n);

  cudaDeviceSynchronize();
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
}
