// The inputs on which `warplens check` and the tests hold every version against the reference.
#pragma once

#include <string>
#include <vector>

#include "engine/runner.hpp"

namespace warplens {

struct CheckCase {
  std::string name;
  Image input;
  Arguments arguments = {};
  bool every_setting = false;  ///< Also try each notable block size, and each version of a stage.
};

/// An image drawn from only the first few pixels of a random one: ties for a sort, and collisions
/// for a histogram.
Image repetitive_input(const Operation& operation, Size size, int distinct);

enum class Thoroughness : uint8_t {
  quick,  ///< A few cases that still reach each kernel, for a sanitizer.
  usual,
  large,  ///< And one with more blocks than a GPU holds at once.
};

/// Awkward sizes and arguments, on seeded random, flat and repetitive data.
std::vector<CheckCase> check_cases(const Operation& operation, Thoroughness thoroughness);

struct CheckTally {
  int passed = 0;
  int declined = 0;
  bool ran_tensor_fallback = false;
  std::vector<std::string> failures;
  std::string warning;  ///< The last that a report gave.
};

void run_check_case(Runner& runner, const CheckCase& check_case, const Version& version,
                    Device device, bool poison, CheckTally& tally);

}  // namespace warplens
