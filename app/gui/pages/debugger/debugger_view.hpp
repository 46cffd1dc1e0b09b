#pragma once

#include "classroom/navigation.hpp"
#include "debugger/opening.hpp"
#include "gui/pages/debugger/lane_table_view.hpp"
#include "gui/pages/debugger/printed_view.hpp"
#include "gui/pages/debugger/shared_view.hpp"
#include "gui/pages/debugger/stepped_source.hpp"
#include "gui/state/async_queries.hpp"

namespace warplens::gui {

/// The finding that a target names, or else the first in a kernel. Null if there is none.
const sim::Finding* finding_for(const DebugTarget& target,
                                const std::vector<sim::Finding>& findings);

/// The debugger's controls and panes, for a version or for a whole program.
class DebuggerView {
 public:
  struct Inputs {
    Answer<debugger::Opening> opening;
    /// The launches and findings of the whole run. Null until they are known.
    std::shared_ptr<const sim::Observations> run;
    std::function<void()> draw_picture = {};  ///< A whole program has none.
    std::string find = {};                    ///< It opens at the first line that holds this.
  };

  /// Fills the current ImGui window. The user may change the target and the tab.
  void draw(const Inputs& inputs, DebugTarget& target, Navigation::DebugTab& tab);

  /// What was drawn last. Null while there is none.
  [[nodiscard]] const debugger::Session* session() const { return session_.get(); }
  [[nodiscard]] const debugger::Cursor& cursor() const { return cursor_; }
  [[nodiscard]] const LaneTableView& table() const { return table_; }
  [[nodiscard]] const PrintedView& printed() const { return printed_; }

 private:
  void take_opening(const Inputs& inputs, Navigation::DebugTab& tab);
  void show(const std::shared_ptr<const debugger::Session>& session,
            const debugger::Cursor& cursor);
  /// A move that Return takes back.
  void jump_to(const std::optional<debugger::Cursor>& cursor);
  void draw_controls(const Inputs& inputs, DebugTarget& target);
  void draw_buttons();
  void draw_thread_choice(const sim::Observations& run, DebugTarget& target);
  void draw_slider();
  void draw_tabs(const Inputs& inputs, Navigation::DebugTab& tab) const;
  void draw_side(const Inputs& inputs, DebugTarget& target, Navigation::DebugTab& tab);

  std::shared_ptr<const debugger::Opening> opening_;
  std::shared_ptr<const debugger::Session> session_;
  std::string find_;
  debugger::Cursor cursor_;
  std::vector<debugger::Cursor> jumps_;
  debugger::ThreadChoice chosen_;  ///< What the choosers show, also while its recording is made.
  SteppedSource source_;
  LaneTableView table_;
  std::optional<SharedView> shared_;
  bool shows_numbers_ = true;
  PrintedView printed_;
};

}  // namespace warplens::gui
