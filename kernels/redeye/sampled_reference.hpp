#pragma once

#include "redeye/redeye.hpp"

namespace warplens::redeye {

/// The reference for an image on which the whole match would take minutes. It works out the scores
/// on the borders and in seeded tiles, takes the others from `actual_scores`, and then sorts and
/// repairs in full.
Launch prepare_sampled_reference(const Job& job, const float* actual_scores, Setup& setup);

}  // namespace warplens::redeye
