#include "gui/graphics_survey.hpp"

#include "engine/gpus.hpp"
#include "gui/display/image_texture.hpp"
#include "gui/window.hpp"

namespace warplens::gui {

GraphicsSurvey survey_graphics() {
  const Window window({64, 64}, false);
  GraphicsSurvey survey{.renderer = describe_renderer(), .interop_problems = {}};
  for (const Gpu& gpu : survey_gpus().gpus) {
    if (gpu.problem.empty()) survey.interop_problems[gpu.device] = find_interop_problem(gpu.device);
  }
  return survey;
}

}  // namespace warplens::gui
