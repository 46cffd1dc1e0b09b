#pragma once

#include "gui/pages/pages.hpp"
#include "gui/window.hpp"
#include "studies/studies.hpp"

namespace warplens::gui {

/// The studies. One that needs a GPU shows the record where there is none.
class WhyPage {
 public:
  void draw(const PageContext& context);

 private:
  std::vector<Answer<studies::Study>> ask(const PageContext& context, std::string_view topic);

  std::unique_ptr<SpareContext> shader_context_;
};

}  // namespace warplens::gui
