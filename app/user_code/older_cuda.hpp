// Lets code that was written for an older CUDA compile. Homework and whole programs share this.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warplens {

/// `embedded` is a folder that holds `assets/older-cuda`.
inline std::filesystem::path older_cuda_headers(const std::filesystem::path& embedded) {
  return embedded / "assets/older-cuda/include";
}

inline std::vector<std::string> older_cuda_flags(const std::filesystem::path& embedded) {
  return {"-I", older_cuda_headers(embedded), "-include",
          older_cuda_headers(embedded) / "older_cuda.h"};
}

/// For the parts that take seconds to compile, or that take a common word for themselves. They are
/// added only after these errors.
inline std::vector<std::string> older_cuda_flags_after(std::string_view errors,
                                                       const std::filesystem::path& embedded) {
  std::vector<std::string> flags;
  const auto include_if = [&](std::string_view error, const char* header) {
    if (errors.find(error) != std::string_view::npos)
      flags.insert(flags.end(), {"-include", older_cuda_headers(embedded) / header});
  };
  include_if(R"(namespace "thrust" has no member)", "older_thrust.h");
  include_if("texture is not a template", "older_textures.h");
  return flags;
}

}  // namespace warplens
