// Which view the window shows, and how it frames the picture.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/parameters.hpp"
#include "simulator/observations.hpp"

namespace warplens {

enum class Page : uint8_t { picture, inside, source, warps, why, experiments, debug, diagrams };

struct PageName {
  const char* word;  ///< For the command line, scenes and lessons.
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
    PageName{"experiments", "The card", "Device query, errors, and two experiments (F6)"},
    PageName{"debug", "Debug", "Step through a kernel, with all 32 lanes in view (F7)"},
    PageName{"diagrams", "Diagrams",
             "The algorithm on a few values, the grid, and the waves of blocks (F8)"},
};

inline constexpr std::array picture_tabs{
    PageName{"timing", "Live timing", "The running version, stage by stage (T)"},
    PageName{"comparison", "Compare all", "Check and time every version of this filter (C)"},
    PageName{"device", "Device", "Choose a GPU, and see what it is made of"},
    PageName{"video", "Video", "Run the chain on a video or a camera, against the time of a frame"},
};

inline constexpr std::array source_tabs{
    PageName{"code", "Code", "The file that was built, with the simulator's counts"},
    PageName{"diff", "Changes", "What this rung changes in the one below"},
    PageName{"ptx", "PTX", "What the compiler made of it"},
    PageName{"edit", "Edit", "A file of your own, which is built and run when it is saved"},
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

inline constexpr std::array experiment_tabs{
    PageName{"card", "Device query", "What the CUDA runtime says the card is made of"},
    PageName{"errors", "Errors", "What the runtime says to a program that asks too much"},
    PageName{"unrolling", "Unrolling", "One stencil, with its loop unrolled further and further"},
    PageName{"sparse", "Sparse or dense", "When it pays to compact before a costly kernel"},
};

inline constexpr std::array diagram_tabs{
    PageName{"flow", "Data flow", "How a few values move through memory, from a real run"},
    PageName{"grid", "Grid", "The grid over the picture, one block, and one warp"},
    PageName{"waves", "Waves", "How the blocks are handed to the multiprocessors"},
};

inline constexpr std::array debug_tabs{
    PageName{"picture", "Picture", "Click a pixel to step through the thread that wrote it"},
    PageName{"shared", "Shared memory", "The block's shared arrays at this step"},
    PageName{"findings", "Findings", "What the simulator's checks found. Click one to go there"},
    PageName{"race", "Race", "The two accesses of the race"},
    PageName{"printed", "Printed",
             "What the kernels' printf wrote, with each line's block and thread"},
};

/// What the debugger opens.
struct DebugTarget {
  enum class Kind : uint8_t { pixel, wrong_pixel, finding, thread, nothing };

  Kind kind = Kind::pixel;
  // A finding is known by these two, since the debugger makes a run of its own.
  sim::Finding::Kind finding = sim::Finding::Kind::race;
  int line = 0;
  // For a thread.
  sim::BlockChoice block = {};
  int warp = 0;
  int lane = 0;

  static DebugTarget of(const sim::Finding& found) {
    return {Kind::finding, found.kind, found.line};
  }
  bool operator==(const DebugTarget&) const = default;
};

/// A place in a picture, as shares of its width and height.
using Share = std::array<float, 2>;

inline Share share_of(Point pixel, Size size) {
  return {(static_cast<float>(pixel.x) + 0.5F) / static_cast<float>(size.width),
          (static_cast<float>(pixel.y) + 0.5F) / static_cast<float>(size.height)};
}

inline Point pixel_at(const Share& share, Size size) {
  const auto along = [](float part, int side) {
    return std::min(static_cast<int>(part * static_cast<float>(side)), side - 1);
  };
  return {along(share[0], size.width), along(share[1], size.height)};
}

struct Navigation {
  // In the order of the lists above.
  enum class PictureTab : uint8_t { timing, comparison, device, video };
  enum class SourceTab : uint8_t { code, diff, ptx, edit };
  enum class WhyTab : uint8_t {
    launches,
    blocks,
    roofline,
    sizes,
    amdahl,
    scaling,
    transfers,
    shaders
  };
  enum class DiagramTab : uint8_t { flow, grid, waves };
  enum class DebugTab : uint8_t { picture, shared, findings, race, printed };

  Page page = Page::picture;
  PictureTab picture_tab = PictureTab::timing;
  SourceTab source_tab = SourceTab::code;
  WhyTab why_tab = WhyTab::launches;
  size_t experiment_tab = 0;
  DiagramTab diagram_tab = DiagramTab::flow;
  DebugTab debug_tab = DebugTab::picture;

  std::string stage = {};   ///< Of Inside. One that the run has not stands for its first.
  int slide = 0;            ///< Of Inside's steps.
  std::string find = {};    ///< Lines of the source that hold this are marked.
  Share pixel{0.5F, 0.5F};  ///< Whose warp is followed.
  std::string access = {};  ///< The kind of that warp's access to show, as "shared load".
  bool close_up = false;
  bool kernel_only =
      false;  ///< The source leaves out its counts, and the set-up around the kernel.
  DebugTarget debugged = {};
  std::string beside = {};  ///< A second version, whose code or data flow stands beside the first.
  int values = 16;          ///< On which that is traced.

  void debug(const DebugTarget& target) {
    page = Page::debug;
    debugged = target;
  }

  [[nodiscard]] bool shows_comparison() const {
    return page == Page::picture && picture_tab == PictureTab::comparison;
  }
  [[nodiscard]] bool shows_editor() const {
    return page == Page::source && source_tab == SourceTab::edit;
  }
  [[nodiscard]] bool shows_picture() const { return page == Page::picture || shows_editor(); }
  /// Every other view needs a picture that stands still.
  [[nodiscard]] bool shows_video() const {
    return shows_editor() || (page == Page::picture && picture_tab == PictureTab::video);
  }
  [[nodiscard]] bool shows_live_times() const {
    return shows_picture() || (page == Page::why && why_tab == WhyTab::amdahl);
  }

  /// Reads "source", "why/roofline" or "inside/histogram". Throws UsageError.
  static Navigation parse(std::string_view text);
  /// As `parse` reads it.
  [[nodiscard]] std::string view_name() const;

  bool operator==(const Navigation&) const = default;
};

struct Framing {
  /// In the order of the constants in shaders/view.frag.
  enum class Mode : uint8_t { result, input, wipe, side_by_side, difference };

  Mode mode = Mode::result;
  float wipe = 0.5F;   ///< The share of the view's width that shows the input.
  float exposure = 0;  ///< In stops, for an HDR input.
  float zoom = 0;      ///< Zero fits the picture.
  Share centre{0.5F, 0.5F};

  bool operator==(const Framing&) const = default;
};

}  // namespace warplens
