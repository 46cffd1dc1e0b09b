// The reference blur, a row at a time and in double precision.
//
// A Gaussian's square of weights is the product of two lines, so each row is blurred down and
// then across. Nothing is rounded in between, which makes this the 2-D sum of the definition.
#pragma once

#include "blur/blur.hpp"

namespace warplens::blur {

/// Blurs every row whose number is a multiple of `step`, and the last.
Launch prepare_serial_rows(const Job& job, int step, Setup& setup);

}  // namespace warplens::blur
