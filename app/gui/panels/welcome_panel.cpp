// The first start: what is on screen, and three ways on.
#include "engine/resolve.hpp"
#include "gui/panels/dialogs.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

bool is_way_chosen(const char* name, const char* title, const char* words) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, scaled(96));
  const bool is_clicked = ImGui::Button((std::string("##") + name).c_str(), size);
  mark(name);
  {
    const FontScope font(22, FontScope::Weight::bold);
    text_at(corner + ImVec2(scaled(12), scaled(10)), {0, 0}, title, colours::accent);
  }
  ImGui::GetWindowDrawList()->AddText(nullptr, 0, corner + ImVec2(scaled(12), scaled(42)),
                                      ImGui::GetColorU32(colours::text), words, nullptr,
                                      size.x - scaled(24));
  ImGui::Spacing();
  return is_clicked;
}

}  // namespace

void draw_welcome(Appearance& appearance, Chain& chain, PictureLoader& loader, Dialogs& dialogs,
                  Classroom& classroom) {
  {
    const FontScope font(26, FontScope::Weight::bold);
    wrapped_text("See why GPU code is fast", colours::text);
  }
  wrapped_text(
      std::string("One core of your CPU has just blurred this photo. Drag the line to compare. ") +
          (chain.device().is_gpu()
               ? "Your GPU can do it much faster."
               : "You need no NVIDIA card: CUDA code runs on a simulator, which "
                 "predicts its time."),
      colours::text);
  ImGui::Spacing();
  bool is_done = false;
  if (is_way_chosen("welcome/faster", "Try a faster version",
                    "Run the same filter as a CUDA kernel, and then climb its ladder.")) {
    const std::vector<Version>& ladder = versions_of(chain.operation().name);
    const auto first_rung = std::ranges::find_if(ladder, &Version::needs_gpu);
    if (first_rung != ladder.end()) chain.choose_version(*first_rung);
    loader.set_work_size(1);
    is_done = true;
  }
  if (is_way_chosen("welcome/write", "Write your own",
                    "Edit a short CUDA kernel. It runs each time that you save it.")) {
    dialogs.ask_to_copy(versions_of("brightness")[0]);
    is_done = true;
  }
  if (is_way_chosen("welcome/lesson", "Take a lesson",
                    "Begin the course with a first kernel. It takes about 20 minutes.")) {
    classroom.open_shipped(shipped_lesson(1));
    is_done = true;
  }
  if (button("Show all the controls", "welcome/close", "This introduction does not come again") ||
      is_done)
    appearance.shows_welcome = false;
}

}  // namespace warplens::gui
