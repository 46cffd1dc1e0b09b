#include "engine/plain/output_survey.hpp"

#include <algorithm>
#include <bit>
#include <format>
#include <span>

#include "core/convert.hpp"
#include "engine/compare.hpp"
#include "engine/unwritten_pixels.hpp"

namespace warplens::plain {
namespace {

template <class Pixel>
bool has_alpha_everywhere(const Image& on_host, decltype(Pixel::w) alpha) {
  const auto pixels = on_host.view<const Pixel>();
  for (int y = 0; y < pixels.height; ++y) {
    if (std::any_of(pixels.row(y), pixels.row(y) + pixels.width,
                    [&](const Pixel& pixel) { return pixel.w != alpha; }))
      return false;
  }
  return true;
}

bool is_invisible(const Image& source) {
  return source.transparent() &&
         has_alpha_everywhere<uchar4>(convert(source.on(Device::cpu()), Format::rgba8), 0);
}

template <class Pixel>
void survey_alpha(const Image& output, const std::string& name, const Image& source,
                  decltype(Pixel::w) opaque, const std::function<void()>& run_again,
                  OutputSurvey& survey) {
  using Alpha = decltype(Pixel::w);
  std::array<uint8_t, sizeof(Alpha)> poison{};
  poison.fill(poison_for(output.format()));
  Image on_host = output.on(Device::cpu());
  if (has_alpha_everywhere<Pixel>(on_host, std::bit_cast<Alpha>(poison))) {
    output.buffer().fill(0);
    run_again();
    on_host = output.on(Device::cpu());
  }

  const bool has_unwritten = !survey.warnings.empty();
  const bool is_all_zero = has_alpha_everywhere<Pixel>(on_host, 0) && !is_invisible(source);
  const Span<Pixel> pixels = on_host.span<Pixel>();
  const auto is_blank = [](const Pixel& p) { return p.x == 0 && p.y == 0 && p.z == 0 && p.w == 0; };
  if (is_all_zero && !(has_unwritten && std::ranges::all_of(pixels, is_blank))) {
    survey.warnings.push_back(
        std::format("the alpha (.w) of every pixel of {} is zero or was never written, which would "
                    "make the picture invisible, so it was made opaque; set .w to {}",
                    name, static_cast<int>(opaque)));
  }
  if (is_all_zero || has_unwritten) {
    for (Pixel& pixel : pixels) {
      if (is_all_zero || is_blank(pixel)) pixel.w = opaque;
    }
  }
  // A sum of weights that is nearly 1 leaves an alpha that is nearly opaque.
  Alpha least = opaque;
  for (const Pixel& pixel : pixels) least = std::min(least, pixel.w);
  survey.has_transparency = least < 0.99 * opaque;
  if ((is_all_zero || has_unwritten) && on_host.device() != output.device())
    output.buffer().copy_from(on_host.buffer().data(), Device::cpu());
}

/// Empty unless the light looks as if the kernel took white to be 255.
std::string describe_wrong_scale(const Image& on_host) {
  const Image luminance = on_host.format() == Format::floats ? on_host : luminance_of(on_host);
  const auto light = luminance.view<const float>();
  int64_t lit = 0;
  int64_t blinding = 0;
  for (int y = 0; y < light.height; ++y) {
    const std::span row(light.row(y), light.width);
    lit += std::ranges::count_if(row, [](float value) { return value > 0; });
    blinding += std::ranges::count_if(row, [](float value) { return value > 2; });
  }
  if (lit == 0) return "is all black";
  return blinding > lit * 9 / 10 ? "is nearly all brighter than white" : "";
}

}  // namespace

OutputSurvey survey_output(const Image& output, const std::string& name, const Image& source,
                           const std::function<void()>& run_again) {
  OutputSurvey survey;
  if (const std::string unwritten = find_unwritten_pixels(output, run_again); !unwritten.empty())
    survey.warnings.push_back(std::format("in {}, {}; they are shown as black", name, unwritten));
  // Or the simulator would blame our own conversion for reading them.
  if (!survey.warnings.empty())
    output.buffer().copy_from(output.on(Device::cpu()).buffer().data(), Device::cpu());
  const bool is_whole = survey.warnings.empty();
  if (output.format() == Format::rgba8)
    survey_alpha<uchar4>(output, name, source, 255, run_again, survey);
  if (output.format() == Format::rgba32f)
    survey_alpha<float4>(output, name, source, 1, run_again, survey);
  if (is_whole && (output.format() == Format::floats || output.format() == Format::rgba32f)) {
    if (const std::string problem = describe_wrong_scale(output.on(Device::cpu()));
        !problem.empty())
      survey.warnings.push_back(
          std::format("{} {}; in float pixels, white is 1 and not 255", name, problem));
  }
  return survey;
}

}  // namespace warplens::plain
