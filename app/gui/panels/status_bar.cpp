// The document on the left, and on the right where the work runs and how it reaches the screen.
#include <format>

#include "engine/gpus.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets.hpp"

namespace warplens::gui {
namespace {

std::string describe_document(const Playground& playground) {
  const Document& document = playground.documents.current();
  if (document.working.empty()) return {};
  const Size size = document.working.size();
  const Format format = document.working.format();
  std::string depth = format == Format::rgba16 ? std::format(", {}-bit", document.info.bits) : "";
  if (format == Format::rgba32f) depth = ", HDR";
  const bool is_shown = playground.navigation.page == Page::picture;
  const std::string zoom =
      is_shown ? std::format("  ·  {:.0f}%", 100 * playground.view.zoom()) : "";
  return std::format("{}  ·  {}×{}{}{}{}", shortened(document.title, scaled(240)), size.width,
                     size.height, depth, document.working.transparent() ? ", alpha" : "", zoom);
}

std::pair<std::string, ImVec4> describe_route(Playground& playground) {
  const StepReport* shown = playground.result();
  const std::string host =
      (playground.is_simulated() ? "Simulated on the " : "") + device_name(Device::cpu());
  if (const std::string& why = survey_gpus().why_none;
      !why.empty() && !playground.scene.device().is_remote())
    return {std::format("{}  ·  no GPU: {}", host, why), colours::warm};
  if (playground.is_simulated()) return {host, colours::warm};
  if (shown == nullptr) return {"", colours::dim};
  const std::string device = device_name(shown->device);
  if (!shown->device.is_gpu() || shown->picture.empty()) return {device, colours::dim};
  if (playground.display.used_interop())
    return {device + "  ·  shown through CUDA-OpenGL interop", colours::good};
  std::string problem = playground.display.interop_problem(shown->device);
  if (problem.empty())
    problem = playground.scene.force_host_copy ? "as asked" : "your kernel runs in a worker";
  return {std::format("{}  ·  copied through the host: {}", device, problem), colours::warm};
}

}  // namespace

void draw_status_bar(Playground& playground, const std::string& pixel_readout) {
  const FontScope font(FontScope::small);
  text(describe_document(playground), colours::dim);
  ImGui::SameLine(0, scaled(24));
  if (playground.documents.loading()) {
    text("Loading…", colours::accent);
  } else if (playground.is_behind()) {
    text("Running…", colours::accent);
  } else {
    text(pixel_readout);
  }
  ImGui::SameLine(0, scaled(24));
  const auto [route, colour] = describe_route(playground);
  const std::string fitted = shortened(route, ImGui::GetContentRegionAvail().x - scaled(24));
  same_line_from_right(width_of(fitted));
  text(fitted, colour);
  explain("route", route);
}

}  // namespace warplens::gui
