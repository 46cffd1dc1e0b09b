// In each run of 32 pixels, moves the bright ones to the left.
//
// The bright pixels keep their order, and so do the dark ones.
// This is one pass of a radix sort.

// A block is one warp, which takes one run.
__global__ void split(const unsigned char* in,
                      unsigned char* out, int width,
                      int height) {
  int lane = threadIdx.x;
  int first = blockIdx.y * width + blockIdx.x * 32;
  int length = min(32, width - int(blockIdx.x) * 32);
  int level = lane < length ? in[first + lane] : 0;
  bool is_bright = level >= 128;

  unsigned flags = __ballot_sync(0xffffffff, is_bright);
  int bright = __popc(flags);
  int before = __popc(flags & ((1u << lane) - 1));

  int place = is_bright ? before : bright + lane - before;
  if (lane < length) out[first + place] = level;
}

void launch(const unsigned char* in, unsigned char* out,
            int width, int height) {
  dim3 grid((width + 31) / 32, height);
  split<<<grid, 32>>>(in, out, width, height);
}
