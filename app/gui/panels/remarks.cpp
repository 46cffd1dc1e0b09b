// The line at the foot of the picture: what the filter has to say, and a sample that suits it
// better.
#include <algorithm>
#include <format>

#include "gui/panels/panels.hpp"
#include "gui/widgets.hpp"

namespace warplens::gui {
namespace {

/// Why the open picture does not suit the selected filter. Nothing if it does, and an empty text if
/// the filter's own summary says why.
std::optional<std::string> find_misfit(const Playground& playground) {
  const StepReport& step = *playground.shown();
  const Operation& operation = find_operation(step.step.operation);
  if (step.summary.eyes && step.summary.eyes->empty() && playground.shown_scale() == 1) return "";
  const bool is_hdr = playground.documents.current().original.format() == Format::rgba32f;
  const bool wants_hdr = operation.input == Format::rgba32f;
  if (&step != playground.run().data() || is_hdr == wants_hdr) return {};
  return is_hdr ? std::format("This is an HDR picture, and {} sees only its light up to white.",
                              operation.title)
                : std::format("{} is meant for HDR pictures, and this is an ordinary one.",
                              operation.title);
}

void offer_sample(Playground& playground) {
  const auto* found =
      std::ranges::find(samples, playground.shown()->step.operation, &Sample::operation);
  const Sample& sample = found == samples.end() ? samples[0] : *found;
  const Document& document = playground.documents.current();
  if (document.is_sample && document.file == sample.file) return;
  if (!button(std::format("Open the sample \"{}\"", sample.title).c_str(), "suitable sample",
              "Open a picture that suits this filter"))
    return;
  playground.keep_operation = found == samples.end();
  playground.documents.open(sample);
}

}  // namespace

void draw_remarks(Playground& playground, ImVec2 foot, float width) {
  // A lesson has chosen its picture and its method, and a message would lie in the same place.
  if (playground.shown() == nullptr || !playground.shows_document() ||
      playground.secrecy != Playground::Secrecy::none || playground.notice.visible() ||
      !playground.run_problem().empty() || !playground.shown()->illustration.caption.empty()) {
    return;
  }
  const std::optional<std::string> misfit = find_misfit(playground);
  std::string words = misfit && !misfit->empty() ? *misfit : playground.shown()->summary.text;
  if (playground.shown()->summary.eyes && playground.shown_scale() < 1)
    words += " The simulator searched a reduced picture; a CPU version searches the whole one.";
  if (words.empty()) return;
  begin_overlay("remarks", foot, {0.5F, 1}, misfit ? 0 : ImGuiWindowFlags_NoInputs);
  ImGui::PushTextWrapPos(width);
  if (misfit) ImGui::AlignTextToFramePadding();
  text(words);
  mark("remark");
  ImGui::PopTextWrapPos();
  if (misfit) {
    if (width_of(words) < width - scaled(300)) ImGui::SameLine();
    offer_sample(playground);
  }
  ImGui::End();
}

}  // namespace warplens::gui
