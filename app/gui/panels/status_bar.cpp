// The document on the left, and on the right where the work runs and how it reaches the screen.
#include <format>

#include "engine/gpus.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

std::string describe_document(const Picture& picture, const View& view,
                              const Navigation& navigation) {
  if (picture.working.empty()) return {};
  const Size size = picture.working.size();
  const Format format = picture.working.format();
  std::string depth = format == Format::rgba16 ? std::format(", {}-bit", picture.info.bits) : "";
  if (format == Format::rgba32f) depth = ", HDR";
  const bool is_shown = navigation.page == Page::picture;
  const std::string zoom = is_shown ? std::format("  ·  {:.0f}%", 100 * view.zoom()) : "";
  return std::format("{}  ·  {}×{}{}{}{}", shortened(picture.title, scaled(240)), size.width,
                     size.height, depth, picture.working.transparent() ? ", alpha" : "", zoom);
}

std::pair<std::string, ImVec4> describe_route(const Chain& chain, const Runs& runs,
                                              const TimingOptions& timing, const Display& display) {
  const StepReport* shown = runs.result();
  const std::string host =
      (runs.is_simulated() ? "Simulated on the " : "") + device_name(Device::cpu());
  if (const std::string& why = survey_gpus().why_none; !why.empty() && !chain.device().is_remote())
    return {std::format("{}  ·  no GPU: {}", host, why),
            runs.is_simulated() ? colours::simulated : colours::dim};
  if (runs.is_simulated()) return {host, colours::simulated};
  if (shown == nullptr) return {"", colours::dim};
  const std::string device = device_name(shown->device);
  if (!shown->device.is_gpu() || shown->picture.empty()) return {device, colours::dim};
  if (display.used_interop())
    return {device + "  ·  shown through CUDA-OpenGL interop", colours::good};
  std::string problem = display.interop_problem(shown->device);
  if (problem.empty())
    problem = timing.force_host_copy ? "as asked" : "your kernel runs in a worker";
  return {std::format("{}  ·  copied through the host: {}", device, problem), colours::warm};
}

}  // namespace

void draw_status_bar(const Document& document, const Runs& runs, const WindowState& window,
                     const Display& display, bool is_loading, const std::string& pixel_readout) {
  const FontScope font(FontScope::small);
  text(describe_document(document.picture, document.view, window.navigation), colours::dim);
  ImGui::SameLine(0, scaled(24));
  if (is_loading) {
    text("Loading…", colours::accent);
  } else if (runs.is_behind()) {
    text("Running…", colours::accent);
  } else {
    text(pixel_readout);
  }
  ImGui::SameLine(0, scaled(24));
  const auto [route, colour] = describe_route(document.chain, runs, window.timing, display);
  const std::string fitted = shortened(route, ImGui::GetContentRegionAvail().x - scaled(24));
  same_line_from_right(width_of(fitted));
  text(fitted, colour);
  explain("route", route);
}

}  // namespace warplens::gui
