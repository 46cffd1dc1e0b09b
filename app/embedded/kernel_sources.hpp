#pragma once

#include <ranges>
#include <string>
#include <vector>

#include "embedded/embedded.hpp"

namespace warplens {

/// The lines of "blur/1_naive.cu". None for a file that is not ours, such as CUB's.
inline std::vector<std::string_view> kernel_source(const std::string& file) {
  std::vector<std::string_view> lines;
  if (!is_embedded("kernels/" + file)) return lines;
  for (const auto line : embedded_file("kernels/" + file) | std::views::split('\n'))
    lines.emplace_back(line.begin(), line.end());
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

/// The comment that opens such a file, as paragraphs.
inline std::string explanation_of(const std::string& file) {
  std::string paragraphs;
  for (const std::string_view line : kernel_source(file)) {
    if (!line.starts_with("//")) break;
    paragraphs += line.size() > 3 ? std::string(line.substr(3)) + ' ' : "\n\n";
  }
  return paragraphs;
}

}  // namespace warplens
