#pragma once

#include "core/image.hpp"

namespace warplens::gui {

/// Of the bound framebuffer, in OpenGL's order of rows. For Format::grey8 and rgba8.
Image read_pixels(Size size, Format format);

/// The same for what ImGui has drawn, with its top row first.
Image read_drawn_pixels(Size size);

}  // namespace warplens::gui
