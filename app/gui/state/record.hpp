// The benchmark that ships in assets/speed-record.json, for machines that have no GPU to measure.
#pragma once

#include <map>
#include <string>

#include "core/image.hpp"

namespace warplens::gui {

/// One operation at its default arguments, on seeded random input.
struct Record {
  std::string card;
  std::string date;
  Size size;
  std::map<std::string, double> microseconds;  ///< By version.
};

Record record_of(const std::string& operation);

}  // namespace warplens::gui
