// The pictures among the channels of an EXR file.
#pragma once

#include <ImfForward.h>

#include <cstdint>
#include <string>
#include <vector>

namespace warplens {

struct ExrLayer {
  enum class Kind : uint8_t {
    rgb,
    luminance,
    luminance_and_chroma,
    data,  ///< Depth, normals, a mask and the like.
  };

  std::string name;
  Kind kind = Kind::data;
  int part = 0;
  std::string prefix = {};  ///< What its channels' names have before their last dot.
  /// Whole names, for red, green and blue. One alone is shown as grey.
  std::vector<std::string> channels = {};
  std::string alpha = {};
  int rank = 0;  ///< The higher, the likelier it is to be the finished picture.
};

/// In the order of the file, and each with a name of its own.
std::vector<ExrLayer> list_exr_layers(const Imf::MultiPartInputFile& file);

/// The layer of this name, or the colour layer for an empty name. Throws an Error that lists them.
const ExrLayer& choose_exr_layer(const std::vector<ExrLayer>& layers, const std::string& name);

}  // namespace warplens
