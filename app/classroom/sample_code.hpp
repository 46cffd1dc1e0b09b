// The CUDA files inside the program that a lesson names as "sample:NAME".
#pragma once

#include <filesystem>
#include <string>

namespace warplens {

/// Before the name of a picture or a CUDA file that ships inside the program, in place of a path.
inline constexpr std::string_view sample_prefix = "sample:";

/// The file that a scene or a lesson in `folder` means. A sample is first written into the cache,
/// since the compiler needs a file. Throws Error.
std::filesystem::path locate_code(const std::string& name, const std::filesystem::path& folder);

/// Whether `locate_code` wrote it.
bool is_sample_code(const std::filesystem::path& file);

}  // namespace warplens
