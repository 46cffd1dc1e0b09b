#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warplens::gui {

enum class Page : uint8_t { picture, inside, source, warps, why };

struct PageName {
  const char* word;  ///< For the command line.
  const char* title;
  const char* tooltip;
};

inline constexpr std::array page_names{
    PageName{"picture", "Picture", "The result, and its times (F1)"},
    PageName{"inside", "Inside", "What each stage produced, and the steps within one (F2)"},
    PageName{"source", "Source", "The running version's code, with what each line costs (F3)"},
    PageName{"warps", "Pixel to warp",
             "Which thread made a pixel, and how its warp used memory (F4)"},
    PageName{"why", "Why this fast", "Occupancy, the roofline, scaling and transfers (F5)"},
};

inline constexpr std::array source_tabs{
    PageName{"code", "Code", "The file that was built, with the simulator's counts"},
    PageName{"diff", "Changes", "What this rung changes in the one below"},
    PageName{"ptx", "PTX", "What the compiler made of it"},
};

inline constexpr std::array why_tabs{
    PageName{"launches", "Launches", "Each launch's shape, and what caps its occupancy"},
    PageName{"blocks", "Block size", "Time and occupancy at each block size"},
    PageName{"roofline", "Roofline", "Every version, under the card's measured ceilings"},
    PageName{"sizes", "CPU or GPU", "The size from which the GPU wins"},
    PageName{"amdahl", "Amdahl", "The most that speeding up each stage could gain"},
    PageName{"scaling", "Scaling", "Strong and weak scaling over threads and over blocks"},
    PageName{"transfers", "Transfers", "Pinned memory, and copies overlapped on streams"},
    PageName{"shaders", "Shaders", "Grey and blur as OpenGL fragment shaders"},
};

/// Which view the window shows.
struct Navigation {
  Page page = Page::picture;
  std::string stage = {};  ///< Of Inside. One that the run has not stands for its first.
  size_t source_tab = 0;
  size_t why_tab = 0;

  [[nodiscard]] bool shows_live_times() const {
    return page == Page::picture ||
           (page == Page::why && why_tabs.at(why_tab).word == std::string_view("amdahl"));
  }

  /// Reads "source", "why/roofline" or "inside/histogram". Throws UsageError.
  static Navigation parse(std::string_view text);
};

}  // namespace warplens::gui
