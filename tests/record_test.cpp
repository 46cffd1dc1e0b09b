// The one record of a GPU's speed, and the documents that quote it.
#include "gui/state/record.hpp"

#include <format>
#include <nlohmann/json.hpp>
#include <ranges>

#include "embedded/embedded.hpp"
#include "io/files.hpp"
#include "support/images.hpp"

namespace warplens::test {
namespace {

nlohmann::json recorded_benchmark() {
  return nlohmann::json::parse(embedded_file("assets/speed-record.json"));
}

std::string document(const char* name) {
  return read_file(std::filesystem::path(WARPLENS_CHECKOUT) / name);
}

TEST(Record, HoldsRightResultsOfRealVersionsForEveryOperation) {
  const nlohmann::json benchmark = recorded_benchmark();
  for (const Operation& operation : operations()) {
    const gui::Record record = gui::record_of(operation.name);
    for (const std::string& name : record.microseconds | std::views::keys)
      EXPECT_NO_THROW(find_version(operation.name, name));
    EXPECT_GE(record.microseconds.size(), 3U) << operation.name;
  }
  for (const auto& result : benchmark.at("results")) {
    EXPECT_EQ(result.at("correct"), true) << result.at("version");
  }
}

TEST(Record, IsWhatTheDocumentsSay) {
  const nlohmann::json benchmark = recorded_benchmark();
  const std::string performance = document("docs/performance.md");
  const std::string readme = document("README.md");
  for (const char* field : {"device", "driver", "date"}) {
    EXPECT_NE(performance.find(benchmark.at(field).get<std::string>()), std::string::npos) << field;
  }
  int headlines = 0;
  for (const auto& score : benchmark.at("speed_table")) {
    const std::string start = std::format("| {} |", score.at("work").get<std::string>());
    const double reached = score.at("reached");
    const std::string row =
        std::format("{} {} | {} | {:.{}f}× |", start, format_time(score.at("best_us")),
                    format_time(score.at("peer_us")), reached, reached < 10 ? 2 : 1);
    EXPECT_NE(performance.find(row), std::string::npos) << row;
    if (readme.find(start) == std::string::npos) continue;
    EXPECT_NE(readme.find(row), std::string::npos) << row;
    ++headlines;
  }
  EXPECT_GT(headlines, 3);
}

}  // namespace
}  // namespace warplens::test
