#include "core/operation.hpp"

#include <cmath>
#include <format>
#include <numbers>

#include "clone/clone.hpp"
#include "clone/slides.hpp"
#include "core/random_image.hpp"

namespace warplens::clone {
namespace {

constexpr int longest_side = 16384;

Patch patch_for(const Arguments& arguments, Size picture) {
  const auto& source = std::get<Image>(arguments.at("source"));
  return cut_patch(source.empty() ? draw_source() : source, std::get<Point>(arguments.at("offset")),
                   picture);
}

Method method_in(const Arguments& arguments) {
  return std::get<std::string>(arguments.at("method")) == "course" ? Method::course
                                                                   : Method::converged;
}

/// The Jacobi sweeps that bring an error of 255 levels under a quarter of one, whatever the mask.
int sweeps_to_converge(Size patch) {
  if (std::min(patch.width, patch.height) < 3) return 0;
  // The share of the smoothest error that one sweep leaves.
  const double left = (std::cos(std::numbers::pi / (patch.width - 1)) +
                       std::cos(std::numbers::pi / (patch.height - 1))) /
                      2;
  return static_cast<int>(std::ceil(7.4 / -std::log(std::max(left, 0.1))));
}

Cost cost(Size size, const Arguments& arguments) {
  const auto cells = 3 * static_cast<double>(patch_for(arguments, size).pixels.size().area());
  constexpr int multigrid_flops = 10 * 40;  // Per cell, in about ten cycles.
  const int per_cell = method_in(arguments) == Method::course
                           ? 5 * std::get<int>(arguments.at("iterations"))
                           : multigrid_flops;
  return {.bytes = 8 * static_cast<double>(size.area()), .flops = cells * per_cell};
}

Launch bind(const Binding& binding, Setup& setup) {
  const Patch& patch = setup.keep<Patch>(patch_for(binding.arguments, binding.input.size()));
  const Method method = method_in(binding.arguments);
  return setup.prepare(Job{.input = binding.input.view<const uchar4>(),
                           .output = binding.outputs[0].view<uchar4>(),
                           .patch = patch.pixels.view<const uchar4>(),
                           .left = patch.corner.x,
                           .top = patch.corner.y,
                           .iterations = method == Method::course
                                             ? binding.argument<int>("iterations")
                                             : sweeps_to_converge(patch.pixels.size()),
                           .method = method});
}

std::vector<Arguments> awkward_arguments() {
  const Image noise = random_bits<Format::rgba8>({150, 60}, 5);
  Image ragged = random_bits<Format::rgba8>({99, 33}, 6);
  ragged.set_transparent(true);
  const std::string converged = "converged";
  return {{{"method", converged}, {"source", random_bits<Format::rgba8>({30, 11}, 4)}},
          {{"method", converged}, {"source", ragged}, {"offset", Point{240, 25}}},
          {{"method", converged}, {"offset", Point{longest_side, 0}}},
          {{"iterations", 0}},
          {{"iterations", 1}, {"source", noise}},
          {{"iterations", 45}, {"source", noise}, {"offset", Point{-7, -9}}},
          {{"iterations", 21}, {"source", ragged}, {"offset", Point{200, 10}}},
          {{"iterations", 2}, {"offset", Point{longest_side, 0}}}};
}

Illustration show_step(const Inspection& run, const Words& now, const Words& /*before*/) {
  return show_field(run.picture, patch_for(run.arguments, run.picture.size()),
                    method_in(run.arguments), view_as<float>(now));
}

std::vector<Slide> show_stages(const Inspection& run) {
  const Patch patch = patch_for(run.arguments, run.picture.size());
  return {{"start", show_mask(run.picture, patch)},
          {"sweeps", show_step(run, run.exposed.at("field"), {})},
          {"paste", {.picture = run.outputs[0], .caption = "The patch, written into the picture"}}};
}

Operation describe() {
  using enum Parameter::Type;
  return {
      .name = "clone",
      .title = "Clone",
      .summary = "Pastes a patch without a seam, by solving Poisson's equation.",
      .position = 5,
      .outputs = {{.name = "picture", .tolerance = {.difference = 1}}},
      .parameters =
          {{.name = "method",
            .type = choice,
            .default_value = std::string("course"),
            .choices = {"course", "converged"},
            .help = "course stops after a number of Jacobi sweeps, as cs344 does. converged solves "
                    "the equation to the end, so that a large patch blends too."},
           {.name = "source",
            .type = image,
            .default_value = Image(),
            .minimum = 1,
            .maximum = longest_side,
            .scales_with_image = true,
            .stand_in = draw_source,
            .help = "The patch. Its mask is its alpha, or else all that is not pure white. "
                    "Without it, a drawn planet serves."},
           {.name = "offset",
            .type = point,
            .default_value = Point{},
            .minimum = -longest_side,
            .maximum = 1 << 20,
            .scales_with_image = true,
            .help = "Where the source's top left corner goes.",
            .drag_hint = "drag the patch"},
           {.name = "iterations",
            .default_value = 800,
            .maximum = 10000,
            .help =
                "For course: Jacobi sweeps. With each, the surroundings seep one pixel further in.",
            .methods = {"course"}}},
      .stages = {"start", "sweeps", "paste"},
      .teaches_launch_gaps = true,
      .cost = cost,
      .bind = bind,
      .random_input = random_bits<Format::rgba8>,
      .awkward_arguments = awkward_arguments,
      .show_stages = show_stages,
      .show_step = show_step,
      .recommended_method = "converged",
  };
}

const OperationRegistration registration{describe};

}  // namespace

void decline_if_too_many_sweeps(const Job& job) {
  constexpr int most_sweeps = 50'000;
  if (job.iterations <= most_sweeps) return;
  decline(std::format("a patch of {}x{} needs {} Jacobi sweeps to converge; choose multigrid",
                      job.patch.width, job.patch.height, job.iterations)
              .c_str());
}

}  // namespace warplens::clone
