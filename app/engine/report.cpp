#include "engine/report.hpp"

#include "simulator/wording.hpp"

namespace warplens {

std::string StepReport::first_finding() const {
  if (!simulated || simulated->seen.findings.empty()) return "";
  return describe(simulated->seen.findings[0]);
}

}  // namespace warplens
