#pragma once

#include <imgui.h>

#include <map>
#include <optional>

#include "gui/pages/code_text.hpp"
#include "simulator/observations.hpp"
#include "user_code/helper_index.hpp"

namespace warplens::gui {

using LineCounts = std::map<int, sim::Counts>;

/// What makes a line hot until its time is predicted: its instructions, sectors, wavefronts and
/// colliding atomics.
inline uint64_t heat_of(const sim::Counts& counts) {
  return counts.instructions + counts.load_sectors + counts.store_sectors +
         counts.shared_wavefronts + counts.colliding_atomics;
}

struct ListingOptions {
  std::string find = {};                               ///< The lines that hold this are marked.
  int marked_line = 0;                                 ///< And so is the line with this number.
  const LineCounts* counts = nullptr;                  ///< They stand in the margin.
  const std::map<int, double>* time_shares = nullptr;  ///< Predicted. They go with the counts.
  const HelperIndex* helpers = nullptr;                ///< Their names are links.
};

/// Code in colour that fills the room left, wraps, and scrolls. A listing that is new under its
/// `name` opens at the first marked line, or else at the first change or the hottest. Returns the
/// helper that the user chose in this frame.
std::optional<Definition> draw_listing(const std::string& name, const std::vector<CodeLine>& lines,
                                       const ListingOptions& options);

ImVec4 ink_of(CodePiece::Kind kind);

}  // namespace warplens::gui
