// The benchmark that ships in assets/speed-record.json, for machines that have no GPU to measure.
#pragma once

#include <map>
#include <string>

#include "core/parameters.hpp"

namespace warplens::gui {

/// One operation with one set of arguments, on seeded random input.
struct Record {
  std::string card;
  Size size;
  double copy_gigabytes_per_second = 0;
  bool has_these_arguments = false;  ///< Those that were asked for, and not the defaults instead.
  std::map<std::string, double> microseconds = {};  ///< By version.
};

/// With these arguments if they were recorded, and otherwise with the defaults.
Record record_of(const std::string& operation, const Arguments& arguments = {});

}  // namespace warplens::gui
