// Names and findings in words, alike inside the simulator and in the programs that load it.
#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <filesystem>
#include <format>
#include <memory>

#include "simulator/observations.hpp"

namespace warplens::sim {

/// "blur_fused" from the mangled "void blur::(anonymous namespace)::blur_fused<4>(...)".
inline std::string short_name(const std::string& mangled) {
  if (!mangled.starts_with("_Z")) return mangled;
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!demangled) return mangled;
  std::string outside_brackets;
  int depth = 0;
  for (const char letter : std::string_view(demangled.get())) {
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

inline std::string describe(const Triple& index) {
  return std::format("({}, {}, {})", index[0], index[1], index[2]);
}

/// One line, which starts as a compiler's message does.
inline std::string describe(const Finding& finding) {
  if (finding.kernel.empty()) return finding.message;
  const std::string place =
      finding.line > 0 ? std::format("{}:{}: ", short_path(finding.file), finding.line) : "";
  return std::format("{}{}; in {}, block {}, thread {}{}", place, finding.message, finding.kernel,
                     describe(finding.block), describe(finding.thread),
                     finding.count > 1 ? std::format(", and {} more", finding.count - 1) : "");
}

}  // namespace warplens::sim
