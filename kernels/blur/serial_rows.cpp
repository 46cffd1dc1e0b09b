#include "blur/serial_rows.hpp"

#include <algorithm>

namespace warplens::blur {
namespace {

struct Sum {
  double x = 0, y = 0, z = 0, w = 0;

  template <class Pixel>
  void add(double weight, const Pixel& pixel) {
    x += weight * pixel.x;
    y += weight * pixel.y;
    z += weight * pixel.z;
    w += weight * pixel.w;
  }
};

uint8_t nearest_byte(double value) { return to_byte(static_cast<float>(value)); }

void blur_row(const Job& job, int y, Span<Sum> columns) {
  const int width = job.input.width;
  std::ranges::fill(columns, Sum{});
  for (int d = -job.radius; d <= job.radius; ++d) {
    const uchar4* row = &job.input.clamped(0, y + d);
    for (int x = 0; x < width; ++x) columns[x].add(job.weights[job.radius + d], row[x]);
  }
  for (int x = 0; x < width; ++x) {
    Sum sum;
    for (int d = -job.radius; d <= job.radius; ++d) {
      sum.add(job.weights[job.radius + d], columns[clamp_to(x + d, 0, width - 1)]);
    }
    job.output.at(x, y) = {nearest_byte(sum.x), nearest_byte(sum.y), nearest_byte(sum.z),
                           nearest_byte(sum.w)};
  }
}

}  // namespace

Launch prepare_serial_rows(const Job& job, int step, Setup& setup) {
  const Span<Sum> columns = setup.scratch<Sum>(job.input.width);
  return setup.launch([=](Run& run) {
    for (int y = 0; y < job.input.height; ++y) {
      run.stop_if_cancelled();
      if (y % step == 0 || y == job.input.height - 1) blur_row(job, y, columns);
    }
  });
}

}  // namespace warplens::blur
