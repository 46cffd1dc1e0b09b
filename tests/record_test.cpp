// The one record of a GPU's speed, and the documents that quote it.
#include "gui/state/record.hpp"

#include <format>
#include <nlohmann/json.hpp>

#include "embedded/embedded.hpp"
#include "io/files.hpp"
#include "support/checkout.hpp"
#include "support/images.hpp"

namespace warplens::test {
namespace {

nlohmann::json recorded_benchmark() {
  return nlohmann::json::parse(embedded_file("assets/speed-record.json"));
}

std::string document(const char* name) { return read_file(in_checkout(name)); }

// A new operation need not be in it, so that one can be added without a GPU.
TEST(Record, HoldsRightResultsOfRealVersions) {
  const nlohmann::json benchmark = recorded_benchmark();
  ASSERT_GT(benchmark.at("results").size(), 50U);
  for (const auto& result : benchmark.at("results")) {
    const std::string operation = result.at("operation");
    EXPECT_NO_THROW(find_version(operation, result.at("version").get<std::string>()));
    EXPECT_GE(gui::record_of(operation).microseconds.size(), 3U) << operation;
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
