// The picture of an eye that the match looks for.
#pragma once

#include "core/image.hpp"
#include "redeye/redeye.hpp"

namespace warplens::redeye {

/// A red pupil of this diameter with its glint, in a template 2 * diameter - 1 pixels across.
Image draw_eye(int pupil_size);

/// For `auto`: a disc of redness, with a dip in the middle where a glint may lie.
Image draw_redness_disc();

/// The pupil in a user's template, judged by its red pixels. A box drawn by hand is off centre.
Pupil find_pupil(ImageView<const uchar4> eye);

TemplateChannel measure_channel(ImageView<const uchar4> eye, int channel);

}  // namespace warplens::redeye
