// Clone's method `converged`, against a direct solve of the same equation.
#include <cmath>

#include "io/cut_out.hpp"
#include "support/images.hpp"

namespace warplens::test {
namespace {

using Mask = std::function<bool(int x, int y)>;

/// Solves a symmetric system by Gaussian elimination. `band[i][k]` couples unknowns i and i + k.
void eliminate(std::vector<std::vector<double>> band, std::vector<double>& values) {
  const auto reach = [&](size_t i) { return std::min(band[i].size(), band.size() - i); };
  for (size_t i = 0; i < band.size(); ++i) {
    for (size_t k = 1; k < reach(i); ++k) {
      const double factor = band[i][k] / band[i][0];
      for (size_t m = k; m < reach(i); ++m) band[i + k][m - k] -= factor * band[i][m];
      values[i + k] -= factor * values[i];
    }
  }
  for (size_t i = band.size(); i-- > 0;) {
    for (size_t k = 1; k < reach(i); ++k) values[i] -= band[i][k] * values[i + k];
    values[i] /= band[i][0];
  }
}

/// One channel of Poisson's equation, for a source that covers the whole picture.
std::vector<double> solve_directly(const Image& picture, const Image& source, size_t channel) {
  const auto [width, height] = picture.size();
  constexpr std::array<Point, 4> around{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  const auto in_mask = [&](int x, int y) {
    return source.view<uchar4>().contains(x, y) && rgba_at(source, x, y)[3] > 0;
  };
  const auto is_interior = [&](int x, int y) {
    return in_mask(x, y) &&
           std::ranges::all_of(around, [&](Point step) { return in_mask(x + step.x, y + step.y); });
  };
  std::vector band(picture.size().area(), std::vector<double>(width + 1));
  std::vector<double> values(band.size());
  for (int i = 0; i < width * height; ++i) {
    const int x = i % width;
    const int y = i / width;
    band[i][0] = 4;
    if (!is_interior(x, y)) {
      values[i] = 4 * rgba_at(picture, x, y).at(channel);
      continue;
    }
    for (const auto [dx, dy] : around) {
      values[i] += rgba_at(source, x, y).at(channel) - rgba_at(source, x + dx, y + dy).at(channel);
      if (!is_interior(x + dx, y + dy)) {
        values[i] += rgba_at(picture, x + dx, y + dy).at(channel);
      } else if (dx + dy > 0) {
        band[i][dx + dy * width] = -1;
      }
    }
  }
  eliminate(std::move(band), values);
  return values;
}

class ConvergedClone : public VersionTest {
 protected:
  static void expect_direct_solution(Size size, const Mask& mask) {
    // Far from the source in level, so that the smoothest error is large, and some results clip.
    Random random(3);
    int next = 0;
    const auto noisy = [&](int level) { return static_cast<uint8_t>(level + random.below(60)); };
    const Image picture = generate_image(size, Format::rgba8, [&] {
      return uchar4{noisy(195), noisy(0), noisy(next++ % size.width * 190 / size.width), 255};
    });
    next = 0;
    Image source = generate_image(size, Format::rgba8, [&] {
      const auto [y, x] = std::div(next++, size.width);
      return uchar4{noisy(0), noisy(195), noisy(100), static_cast<uint8_t>(mask(x, y) ? 255 : 0)};
    });
    source.set_transparent(true);

    const auto actual = values_of<uchar4>(
        run(picture, {{"method", std::string("converged")}, {"source", source}}).picture);
    double worst = 0;
    for (size_t channel = 0; channel < 3; ++channel) {
      const std::vector<double> exact = solve_directly(picture, source, channel);
      for (size_t i = 0; i < exact.size(); ++i)
        worst = std::max(worst, std::abs((&actual[i].x)[channel] - clamp_to(exact[i], 0.0, 255.0)));
    }
    EXPECT_LT(worst, 0.8);
  }
};

TEST_P(ConvergedClone, IsTheDirectSolutionOnASmallPatch) {
  expect_direct_solution({27, 19}, [](int x, int y) { return x + y > 3; });
}

INSTANTIATE_TEST_SUITE_P(Definition, ConvergedClone, versions_of_method("clone", "converged"),
                         version_name);

class MultigridClone : public ConvergedClone {};

TEST_P(MultigridClone, IsTheDirectSolutionForAnyMask) {
  Random random(5);
  const std::vector<Mask> masks{[](int, int) { return true; },
                                [](int x, int y) { return std::hypot(x - 45, y - 70) < 44; },
                                [](int x, int y) { return x % 13 != 0 || y < 9; },
                                [](int x, int y) { return (x + y) % 31 != 0; },
                                [](int x, int y) { return x % 6 < 3 || y % 40 < 3; },
                                [&](int, int) { return random.below(2000) > 0; },
                                [&](int, int) { return random.below(10) > 0; }};
  for (const Mask& mask : masks) {
    SCOPED_TRACE(&mask - masks.data());
    expect_direct_solution({91, 141}, mask);
  }
  expect_direct_solution({3, 3}, masks[0]);
  expect_direct_solution({4, 3001}, masks[0]);
}

INSTANTIATE_TEST_SUITE_P(Definition, MultigridClone,
                         testing::Values(&find_version("clone", "cpu-threads"),
                                         &find_version("clone", "multigrid")),
                         version_name);

TEST(CloneMethods, BestFollowsTheMethodAndTheOthersSayWhyTheyDecline) {
  const Arguments converged{{"method", std::string("converged")}};
  EXPECT_EQ(resolve({"clone"}, Device::gpu(0)).version, "on-chip");
  EXPECT_EQ(resolve({"clone", "best", converged}, Device::gpu(0)).version, "multigrid");

  EXPECT_EQ(resolve({"clone", "multigrid"}, Device::gpu(0)).arguments.at("method"),
            converged.at("method"));

  const Image input = rgba_image({400, 400}, {{9, 9, 9, 255}});
  const auto refusal_of = [&](const Step& step) {
    const Report report = runner().run({.input = input, .device = cuda_device(), .steps = {step}});
    return report.status == Report::Status::declined ? report.message : "";
  };
  EXPECT_EQ(refusal_of({"clone", "multigrid", {{"iterations", 5}}}),
            "it computes only method=converged");
  Arguments large = converged;
  large["source"] = input;
  EXPECT_THAT(refusal_of({"clone", "on-chip", large}), testing::HasSubstr("choose multigrid"));
}

TEST(CutOut, KeepsWhatIsInsideTheOutlineEvenIfItIsWhite) {
  const Image photo = rgba_image({40, 30}, {{255, 255, 255, 255}});
  const Image part = cut_out(photo, {{10, 5}, {29, 5}, {10, 24}}, 2);
  ASSERT_EQ(part.size(), (Size{42, 42}));
  EXPECT_TRUE(part.transparent());
  EXPECT_EQ(rgba_at(part, 8, 8), (Rgba{255, 255, 255, 255}));
  EXPECT_EQ(rgba_at(part, 30, 30)[3], 0);
}

}  // namespace
}  // namespace warplens::test
