// Names and findings in words, alike inside the simulator and in the programs that load it.
#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <filesystem>
#include <format>
#include <memory>

#include "simulator/observations.hpp"

namespace warplens::sim {

inline std::string demangled(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

/// "blur_fused" from the mangled "void blur::(anonymous namespace)::blur_fused<4>(...)".
inline std::string short_name(const std::string& mangled) {
  std::string outside_brackets;
  int depth = 0;
  for (const char letter : demangled(mangled)) {
    if (letter == '<' || letter == '(') ++depth;
    if (depth == 0) outside_brackets += letter;
    if (letter == '>' || letter == ')') --depth;
  }
  return outside_brackets.substr(outside_brackets.find_last_of(": ") + 1);
}

/// "blur/1_naive.cu" from a whole path.
inline std::string short_path(const std::string& file) {
  const auto path = std::filesystem::path(file).lexically_normal();
  return path.parent_path().filename() / path.filename();
}

/// As its author knows it. A user's files are compiled in folders that mean nothing to the user.
inline std::string shown_path(const std::string& file) {
  const std::string path = short_path(file);
  const bool is_users = path.starts_with("own/") || path.starts_with("beside/");
  return is_users ? path.substr(path.find('/') + 1) : path;
}

/// "out[45], pixel (5, 1)", for the element that holds this byte. If that lies outside the
/// array, it says how far.
inline std::string describe_element(const PixelArray& array, int64_t offset) {
  const auto divided_down = [](int64_t number, int64_t by) {
    return number / by - (number % by < 0 ? 1 : 0);
  };
  const int64_t element = divided_down(offset, array.element_bytes);
  const int64_t count = int64_t{array.width} * array.height;
  // Just before a row's start is more likely to be meant than the end of the row above.
  const int64_t y = divided_down(element + (element < 0 ? array.width / 2 : 0), array.width);
  const int64_t x = element - y * array.width;
  if (element >= 0 && element < count)
    return std::format("{}[{}], pixel ({}, {})", array.name, element, x, y);
  const int64_t distance = element < 0 ? -element : element - count + 1;
  return std::format(
      "{}[{}], which would be pixel ({}, {}) and is {} element{} {} of {}, an array of {}x{} {}",
      array.name, element, x, y, distance, distance == 1 ? "" : "s",
      element < 0 ? "before the start" : "past the end", array.name, array.width, array.height,
      array.element);
}

inline std::string describe(const Triple& index) {
  return std::format("({}, {}, {})", index[0], index[1], index[2]);
}

/// What a kernel's launch may ask for.
struct LaunchLimits {
  uint64_t threads = 0;  ///< Per block. Its registers or launch bounds may allow under 1024.
  uint64_t dynamic_shared_bytes = 0;
};

/// The launch as it is written, and the limit that it passed.
inline std::string describe_refusal(const std::string& kernel, const Triple& grid,
                                    const Triple& block, uint64_t shared_bytes,
                                    const LaunchLimits& limits) {
  std::string cause = "a grid has at most 65,535 blocks in y and z, and a block 64 threads in z";
  if (volume(grid) == 0) {
    cause = "its grid has no blocks. A division of the size by the block's must round up";
  } else if (volume(block) == 0) {
    cause = "its blocks have no threads";
  } else if (volume(block) > limits.threads) {
    cause = std::format("it asks for {} threads per block, and this kernel can have {}",
                        volume(block), limits.threads);
  } else if (shared_bytes > limits.dynamic_shared_bytes) {
    cause = std::format("it asks for {} bytes of dynamic shared memory, and may have {}",
                        shared_bytes, limits.dynamic_shared_bytes);
  }
  return std::format("a launch of {} was refused: grid {}, block {}; {}", kernel, describe(grid),
                     describe(block), cause);
}

/// The message, the thread that met it, and the advice.
inline std::string describe_without_place(const Finding& finding) {
  std::string text = finding.message;
  if (!finding.kernel.empty()) {
    text += std::format("; in {}, block {}, thread {}", finding.kernel, describe(finding.block),
                        describe(finding.thread));
    if (finding.count > 1) text += std::format(", and {} more", finding.count - 1);
  }
  return finding.advice.empty() ? text : std::format("{}. {}", text, finding.advice);
}

/// One line, which starts as a compiler's message does.
inline std::string describe(const Finding& finding) {
  const std::string place =
      finding.line > 0 ? std::format("{}:{}: ", shown_path(finding.file), finding.line) : "";
  return place + describe_without_place(finding);
}

}  // namespace warplens::sim
