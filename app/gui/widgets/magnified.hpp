#pragma once

#include "gui/widgets/widgets.hpp"

namespace warplens::gui {

/// Enlarges a view that has room to spare, while a class sees nothing else.
class Magnified {
 public:
  explicit Magnified(float factor) {
    if (are_details_hidden()) ImGui::GetStyle().FontScaleDpi *= factor;
    ImGui::PushFont(nullptr, 0);  // The new scale takes effect with this.
  }
  Magnified(const Magnified&) = delete;
  Magnified& operator=(const Magnified&) = delete;
  ~Magnified() {
    ImGui::GetStyle().FontScaleDpi = scale_before_;
    ImGui::PopFont();
  }

 private:
  float scale_before_ = ImGui::GetStyle().FontScaleDpi;
};

}  // namespace warplens::gui
