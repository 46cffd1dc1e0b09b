#pragma once

#include "core/catalogue.hpp"

namespace warplens {

/// For a worker alone: loads the library unless it has been, and puts its version in the catalogue.
/// Throws Error if it does not load, or does not register exactly one version.
const Version& load_own_kernel(const OwnKernel& kernel);

}  // namespace warplens
