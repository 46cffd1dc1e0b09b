#pragma once

#include "io/csv.hpp"
#include "simulator/observations.hpp"

namespace warplens::gui {

/// Where one request's lanes land: in the 32 banks of shared memory, or in its sectors.
struct LaneTargets {
  struct Hit {
    int lane = 0;
    int column = 0;  ///< The bank, or the sector's place among those touched.
    int depth = 0;   ///< In a bank: how many other words are wanted of it before this one.
    int byte = 0;    ///< In a sector.
  };

  int columns = 0;
  std::vector<Hit> hits;
  std::vector<bool> follows_gap;  ///< For each sector: memory lies between it and the one before.
};

LaneTargets targets_of(const sim::TracedAccess& access);

Table table_of_lanes(const sim::TracedAccess& access);

/// Fills the room that is left. `own_lane` stands out.
void draw_lane_diagram(const sim::TracedAccess& access, int own_lane);

}  // namespace warplens::gui
