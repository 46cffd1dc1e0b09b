#include <array>
#include <span>

#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace warplens::gui {
namespace {

/// Without an action, it is a heading.
struct KeyLine {
  const char* keys;
  const char* action = nullptr;
};

constexpr std::array teaching_keys{
    KeyLine{"TEACHING"},
    KeyLine{"L", "the lessons"},
    KeyLine{"→ ↓ PgDn", "reveal, or the next step"},
    KeyLine{"← ↑ PgUp", "the step before"},
    KeyLine{"Home, End", "the first and last steps"},
    KeyLine{"E", "the controls, in place of the lesson"},
    KeyLine{"F11", "present, on the full screen"},
    KeyLine{"M", "more or fewer details, while presenting"},
    KeyLine{"O", "the speaker's notes, in a second window"},
    KeyLine{"N", "light or dark"},
    KeyLine{"Esc", "close a menu or message, or stop presenting"},
    KeyLine{"?", "this list"},
    KeyLine{"FILES"},
    KeyLine{"Ctrl+O, G", "open, the samples"},
    KeyLine{"Ctrl+S", "save the result, or the kernel in the editor"},
    KeyLine{"Ctrl+E", "save the scene"},
    KeyLine{"[  ]", "the previous and the next file"},
    KeyLine{"DEBUGGING"},
    KeyLine{", .   < >", "back and on: into calls, over calls"},
    KeyLine{"V B, J K", "back and on: to a barrier, a breakpoint"},
    KeyLine{"U, Backspace", "out to the caller; undo the last jump"},
};

constexpr std::array working_keys{
    KeyLine{"RUNNING"},
    KeyLine{"1 to 9, 0", "the CUDA version of that number, the CPU"},
    KeyLine{"Tab", "the chain's next step"},
    KeyLine{"T, C", "live timing, compare all"},
    KeyLine{"Space", "pause or resume live timing, or a video"},
    KeyLine{"H", "force the copy through the host"},
    KeyLine{"Ctrl+Z", "undo; with Shift, redo"},
    KeyLine{"Ctrl+click", "type a slider's value"},
    KeyLine{"LOOKING"},
    KeyLine{"F1 to F8", "the picture, and the views that explain it"},
    KeyLine{"I, R, W", "input, result, wipe"},
    KeyLine{"S, D", "side by side, difference from the reference"},
    KeyLine{"F, A", "fit, actual size"},
    KeyLine{"+ −, wheel", "zoom; a drag pans"},
    KeyLine{"P", "play an algorithm's steps"},
    KeyLine{", .", "one of those steps back and on"},
};

void draw_key_column(std::span<const KeyLine> lines) {
  ImGui::TableNextColumn();
  for (const KeyLine& line : lines) {
    if (line.action == nullptr) {
      heading(line.keys);
      continue;
    }
    const float left = ImGui::GetCursorPosX();
    text(line.keys, colours::accent);
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + scaled(112));
    text(line.action);
  }
}

}  // namespace

void draw_key_list() {
  if (!ImGui::BeginTable("keys", 2)) return;
  draw_key_column(teaching_keys);
  draw_key_column(working_keys);
  ImGui::EndTable();
  mark("key list");
}

}  // namespace warplens::gui
