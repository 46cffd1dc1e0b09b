// The images that ship inside the program. assets/samples/CREDITS.md has their sources.
#pragma once

#include <array>
#include <string>

#include "core/parameters.hpp"
#include "embedded/embedded.hpp"
#include "io/image_files.hpp"

namespace warplens::gui {

struct Sample {
  const char* file;
  const char* title;
  const char* credit;
  const char* operation;        ///< The filter that it shows off.
  const char* patch = nullptr;  ///< For clone: the source, and its offset.
  Point offset = {};

  [[nodiscard]] Image load() const { return decode(file); }
  [[nodiscard]] Arguments arguments() const {
    return patch == nullptr ? Arguments{}
                            : Arguments{{"source", decode(patch)}, {"offset", offset}};
  }

  static Image decode(const char* name) {
    return decode_image(embedded_file(std::string("assets/samples/") + name), name);
  }
};

inline constexpr std::array samples{
    Sample{"coffee.png", "Coffee", "Rachel Michetti, CC0", "blur"},
    Sample{"chelsea.png", "Chelsea", "Stefan van der Walt, CC0", "blur"},
    Sample{"rocket.jpg", "Rocket", "SpaceX, public domain", "grey"},
    Sample{"chelsea-red-eyes-painted-in.png", "Red eyes, painted in", "Stefan van der Walt, CC0",
           "redeye"},
    Sample{"interior.exr", "Interior (HDR)", "Greg Zaal, HDRI Haven, CC0", "tonemap"},
    Sample{"courtyard.exr", "Courtyard (HDR)", "Greg Zaal, HDRI Haven, CC0", "tonemap"},
    Sample{"night.exr", "Night (HDR)", "Greg Zaal, HDRI Haven, CC0", "tonemap"},
    Sample{"coffee.png",
           "An eye in the coffee",
           "Michetti and van der Walt, CC0",
           "clone",
           "chelsea-eye-patch.png",
           {243, 104}},
};

}  // namespace warplens::gui
