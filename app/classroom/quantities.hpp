// The numbers that a lesson can ask of a run.
#pragma once

#include <span>

#include "engine/report.hpp"

namespace warplens {

struct Quantity {
  enum class Source : uint8_t {
    clock,      ///< A GPU's or the CPU's, or else a prediction or the record.
    simulator,  ///< Its counts, with or without a GPU.
    launches,   ///< As the runtime saw them, on a GPU or on the simulator.
  };

  const char* name;
  Source source;
  const char* unit;  ///< The words that follow its value.
  const char* meaning;
  double (*of)(const StepReport& report);
  std::string (*format)(double value);
};

std::span<const Quantity> quantities();

/// "3.14", "31.4" or "3,142".
std::string three_figures(double value);

}  // namespace warplens
