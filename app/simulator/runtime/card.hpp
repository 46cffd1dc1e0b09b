// The card that the simulator presents: the limits of the chosen one, running compute_75 PTX.
#pragma once

#include <driver_types.h>

#include "cards/card.hpp"

namespace warplens::sim {

const cards::Card& card_model();
const cudaDeviceProp& card();

/// Zero for a feature that the simulator lacks, and for the compute capability.
int card_attribute(cudaDeviceAttr attribute);

/// The largest block that the registers of a multiprocessor allow.
int most_threads_with(int registers_per_thread);

}  // namespace warplens::sim
