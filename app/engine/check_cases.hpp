// The inputs on which `warplens check` and the tests hold every version against the reference.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/engine.hpp"

namespace warplens {

struct CheckCase {
  std::string name;
  Image input;
  Arguments arguments = {};
  bool every_setting = false;  ///< Also try each notable block size, and each version of a stage.
};

/// Awkward sizes and arguments, on seeded random, flat and repetitive data. The large case is for
/// a GPU, which it takes more blocks than fit at once to test.
std::vector<CheckCase> check_cases(const Operation& operation, bool with_large_case);

struct CheckTally {
  int passed = 0;
  int declined = 0;
  std::vector<std::string> failures;
};

void run_check_case(Engine& engine, const CheckCase& check_case, const Version& version,
                    Device device, bool poison, CheckTally& tally);

}  // namespace warplens
