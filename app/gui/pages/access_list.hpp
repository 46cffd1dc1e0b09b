// One warp's accesses to memory: a list of them, and a diagram of one.
#pragma once

#include <imgui.h>

#include <functional>
#include <string_view>

#include "simulator/observations.hpp"

namespace warplens::gui {

/// Such as "global load".
std::string describe_kind(const sim::TracedAccess& access);

struct AccessListOptions {
  bool hides_other_costs = false;
  /// What an access is of, such as an array. It may give nothing.
  std::function<std::string(const sim::TracedAccess&)> name_target = {};
};

class AccessList {
 public:
  /// For new accesses. It chooses the most wasteful, of this kind if one is named ("shared load").
  void turn_to(const std::vector<sim::TracedAccess>& accesses, const std::string& kind);
  void draw(const std::vector<sim::TracedAccess>& accesses, ImVec2 size,
            const AccessListOptions& options);

  [[nodiscard]] size_t chosen() const { return chosen_; }

 private:
  size_t chosen_ = 0;
  size_t count_ = 0;
  bool must_scroll_ = false;
};

struct AccessCaption {
  std::string kernel;
  std::string origin;
  int own_lane = -1;  ///< It stands out.
};

/// Its line of `source`, and where its lanes land. Fills the room that is left.
void draw_access(const sim::TracedAccess& access, const std::vector<std::string_view>& source,
                 const AccessCaption& caption);

}  // namespace warplens::gui
