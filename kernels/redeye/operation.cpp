#include "core/operation.hpp"

#include <algorithm>
#include <format>

#include "core/convert.hpp"
#include "core/random_image.hpp"
#include "redeye/eye_template.hpp"
#include "redeye/sampled_reference.hpp"
#include "redeye/search.hpp"
#include "redeye/slides.hpp"

namespace warplens::redeye {
namespace {

constexpr int default_eye_size = 17;

bool is_auto(const Arguments& arguments) {
  return std::get<std::string>(arguments.at("method")) == "auto";
}

Size size_of_scores(Size picture, const Arguments& arguments) {
  if (!is_auto(arguments)) return picture;
  const Pyramid pyramid = Pyramid::lay_out(picture.width, picture.height);
  return {pyramid.sheet_width, pyramid.sheet_height};
}

/// Only `auto` lists its eyes.
Size size_of_eyes(Size /*picture*/, const Arguments& arguments) {
  return is_auto(arguments) ? Size{sizeof(EyeRecord) / sizeof(float), most_eyes} : Size{0, 1};
}

Image template_for(const Arguments& arguments) {
  if (is_auto(arguments)) return draw_redness_disc();
  const auto& given = std::get<Image>(arguments.at("template"));
  return given.empty() ? draw_eye(std::get<int>(arguments.at("eye_size")))
                       : convert(given, Format::rgba8);
}

Cost cost(Size size, const Arguments& arguments) {
  const auto pixels = static_cast<double>(size.area());
  const auto window = static_cast<double>(template_for(arguments).size().area());
  return {.bytes = 8 * pixels,
          .flops = 2 * 3 * window * static_cast<double>(size_of_scores(size, arguments).area())};
}

Job make_job(const Binding& binding, Setup& setup) {
  const auto eye = setup.keep<Image>(template_for(binding.arguments)).view<const uchar4>();
  const bool drawn = binding.argument<Image>("template").empty();
  const bool course = binding.argument<std::string>("method") == "course";
  return {
      .input = binding.input.view<const uchar4>(),
      .output = binding.outputs[0].view<uchar4>(),
      .scores = binding.outputs[1].view<float>(),
      .eye = eye,
      .eye_channels = {measure_channel(eye, 0), measure_channel(eye, 1), measure_channel(eye, 2)},
      .repair = {.method = course ? Method::course : Method::peaks,
                 .count = binding.argument<int>("count"),
                 .threshold = static_cast<float>(binding.argument<double>("threshold")),
                 .pupil =
                     drawn ? Pupil{.size = binding.argument<int>("eye_size")} : find_pupil(eye)},
  };
}

Span<const int2> clicks_of(const Binding& binding, const char* name, Setup& setup) {
  const auto& points = binding.argument<Points>(name);
  const Span<int2> clicks = setup.host_scratch<int2>(static_cast<int>(points.size()));
  std::ranges::transform(points, clicks.begin(),
                         [](Point point) { return int2{point.x, point.y}; });
  return clicks.read_only();
}

Launch bind_around(const Binding& binding, Setup& setup,
                   const std::function<Launch(const Job&)>& prepare_match) {
  const Job job = make_job(binding, setup);
  if (!is_auto(binding.arguments)) return prepare_match(job);
  const Span<EyeRecord> eyes{reinterpret_cast<EyeRecord*>(binding.outputs[2].buffer().data()),
                             most_eyes};
  return prepare_search({job.input, job.output, job.scores, eyes, clicks_of(binding, "fix", setup),
                         clicks_of(binding, "keep", setup)},
                        job, prepare_match, setup);
}

Launch bind(const Binding& binding, Setup& setup) {
  return bind_around(binding, setup, [&](const Job& job) { return setup.prepare(job); });
}

Launch bind_sampled_reference(const Binding& binding, const std::vector<Image>& actual,
                              Setup& setup) {
  return bind_around(binding, setup, [&](const Job& job) {
    return prepare_sampled_reference(job, actual[1].span<float>().data, setup);
  });
}

Summary summarise(const std::vector<Image>& outputs, const Arguments& arguments) {
  if (!is_auto(arguments)) return {};
  const std::vector<Eye> eyes = eyes_in(outputs[2]);
  const auto fixed = std::ranges::count(eyes, true, &Eye::is_fixed);
  std::string text =
      fixed == 1 ? "1 red eye was fixed" : std::format("{} red eyes were fixed", fixed);
  if (fixed < std::ssize(eyes))
    text += std::format(", and {} left red as you chose", std::ssize(eyes) - fixed);
  text = eyes.empty() ? "No red eye was found." : text + '.';
  for (const Point click : std::get<Points>(arguments.at("fix"))) {
    const auto is_near = [&](const Eye& eye) {
      return std::hypot(eye.x - click.x, eye.y - click.y) < 2 * eye.diameter;
    };
    if (std::ranges::none_of(eyes, is_near))
      return {std::format("{} There is no red pupil at {},{}.", text, click.x, click.y), eyes};
  }
  return {text, eyes};
}

// Noise with noisy eyes pasted in, so that the repair has something to find.
Image random_input(Size size, uint64_t seed) {
  Image image = random_bits<Format::rgba8>(size, seed);
  const Image eye = draw_eye(default_eye_size);
  const auto from = eye.view<const uchar4>();
  const auto to = image.view<uchar4>();
  Random random(~seed);
  for (int64_t left = std::min<int64_t>(1 + size.area() / 4000, 64); left > 0; --left) {
    const int x = random.below(size.width) - from.width / 2;
    const int y = random.below(size.height) - from.height / 2;
    for (int i = 0; i < from.pixel_count(); ++i) {
      const int u = i % from.width;
      const int v = i / from.width;
      if (to.contains(x + u, y + v) && random.below(8) > 0) to.at(x + u, y + v) = from.at(u, v);
    }
  }
  return image;
}

std::vector<Arguments> awkward_arguments() {
  const auto noise = [](int width, int height) {
    return random_bits<Format::rgba8>({width, height}, 7);
  };
  const std::string course = "course";
  return {{{"fix", Points{{1, 1}, {9, 4}, {100, 20}, {5000, 0}}}, {"keep", Points{{100, 20}}}},
          {{"method", std::string("peaks")}},
          {{"method", course}},
          {{"count", 2}},
          {{"eye_size", 5}, {"threshold", 0.0}, {"count", 1000}},
          {{"template", noise(1, 1)}, {"method", course}},
          {{"template", noise(2, 7)}, {"method", course}, {"count", 1}},
          {{"template", noise(20, 3)}, {"method", course}},
          {{"template", noise(35, 8)}, {"method", course}},
          {{"eye_size", 65}}};
}

std::vector<Parameter> parameters() {
  using enum Parameter::Type;
  return {
      {.name = "method",
       .type = choice,
       .default_value = std::string("auto"),
       .choices = {"auto", "peaks", "course"},
       .help =
           "auto finds red eyes of any size, and darkens their pupils. peaks mends red pupils of "
           "one size. course mends a 19x19 box around each of the best scores, as cs344 does."},
      {.name = "fix",
       .type = points,
       .default_value = Points(),
       .maximum = max_side,
       .scales_with_image = true,
       .help = "For auto: a point in each red pupil that was missed.",
       .drag_hint = "click a missed eye",
       .methods = {"auto"}},
      {.name = "keep",
       .type = points,
       .default_value = Points(),
       .maximum = max_side,
       .scales_with_image = true,
       .help = "For auto: a point in each eye that should stay as it is.",
       .drag_hint = "click a ring",
       .methods = {"auto"}},
      {.name = "eye_size",
       .default_value = default_eye_size,
       .minimum = 5,
       .maximum = 65,
       .scales_with_image = true,
       .help = "The diameter of the red pupils in pixels, where no template is given.",
       .enlarged_warning =
           "Enlarged eyes outgrow the template, and stay red. The times still hold.",
       .methods = {"peaks", "course"}},
      {.name = "threshold",
       .type = real,
       .default_value = 0.05,
       .maximum = 1,
       .help = "For peaks: the score that an eye must exceed.",
       .methods = {"peaks"}},
      {.name = "count",
       .default_value = 40,
       .minimum = 1,
       .maximum = 1000,
       .help = "The most places to mend, best score first.",
       .methods = {"peaks", "course"}},
      {.name = "template",
       .type = image,
       .default_value = Image(),
       .minimum = 1,
       .maximum = max_template_side,
       .scales_with_image = true,
       .help = "A picture of one red eye. Without it, a drawn pupil of eye_size serves.",
       .drag_hint = "drag a box around an eye",
       .methods = {"peaks", "course"}},
  };
}

Operation describe() {
  return {
      .name = "redeye",
      .title = "Red eye",
      .summary =
          "Finds eyes by matching a template and sorting the scores, and takes their red out.",
      .position = 4,
      .outputs = {{.name = "picture"},
                  {.name = "scores",
                   .format = Format::floats,
                   .tolerance = {.difference = 1e-3},
                   .size = size_of_scores},
                  {.name = "eyes", .format = Format::floats, .size = size_of_eyes}},
      .parameters = parameters(),
      .stages = {"pyramid", "match", "sort", "confirm", "repair"},
      .cost = cost,
      .bind = bind,
      .random_input = random_input,
      .awkward_arguments = awkward_arguments,
      .bind_sampled_reference = bind_sampled_reference,
      .show_stages = show_stages,
      .summarise = summarise,
  };
}

const OperationRegistration registration{describe};

}  // namespace
}  // namespace warplens::redeye
