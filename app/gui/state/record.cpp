#include "gui/state/record.hpp"

#include <nlohmann/json.hpp>

#include "embedded/embedded.hpp"

namespace warplens::gui {

Record record_of(const std::string& operation) {
  static const auto benchmark = nlohmann::json::parse(embedded_file("assets/speed-record.json"));
  Record record{.card = benchmark.at("device"),
                .date = benchmark.at("date"),
                .size = {1920, 1080},
                .microseconds = {}};
  // An operation's first work is at its defaults, and ends where a version comes again.
  for (const auto& result : benchmark.at("results")) {
    if (result.at("operation") != operation) continue;
    if (!record.microseconds.emplace(result.at("version"), result.at("median_us")).second) break;
    record.size = {result.at("width"), result.at("height")};
  }
  return record;
}

}  // namespace warplens::gui
