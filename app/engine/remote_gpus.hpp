// The hosts that were named as devices, and what is known of their GPUs.
#pragma once

#include "engine/gpus.hpp"

namespace warplens {

inline constexpr std::string_view remote_prefix = "ssh:";

/// The same device for the same host. Nothing is connected yet. Throws UsageError for a name that
/// ssh could take for an option, or hand to a shell.
Device remote_device(const std::string& host);

std::string host_of(Device remote);

/// Until a connection has told, it has no properties.
Gpu remote_gpu(Device remote);
void note_remote_gpu(Device remote, const Gpu& gpu);

}  // namespace warplens
