#include "gui/state/record.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/catalogue.hpp"
#include "embedded/embedded.hpp"

namespace warplens::gui {
namespace {

bool is_recorded_as(const nlohmann::json& recorded, const Value& value) {
  if (const auto* integer = std::get_if<int>(&value)) return recorded == *integer;
  if (const auto* real = std::get_if<double>(&value)) return recorded == *real;
  if (const auto* words = std::get_if<std::string>(&value)) return recorded == *words;
  if (const auto* point = std::get_if<Point>(&value))
    return recorded == nlohmann::json::array({point->x, point->y});
  if (const auto* points = std::get_if<Points>(&value)) return points->empty();
  return std::get<Image>(value).empty();
}

}  // namespace

Record record_of(const std::string& operation, const Arguments& arguments) {
  static const auto benchmark = nlohmann::json::parse(embedded_file("assets/speed-record.json"));
  const Arguments wanted = find_operation(operation).complete(arguments);
  const auto is_wanted = [&](const nlohmann::json& result) {
    return result.at("operation") == operation &&
           std::ranges::all_of(wanted, [&](const auto& each) {
             return is_recorded_as(result.at("parameters").value(each.first, nlohmann::json()),
                                   each.second);
           });
  };
  const auto& results = benchmark.at("results");
  Record record{.card = benchmark.at("device"),
                .size = {1920, 1080},
                .has_these_arguments = std::ranges::any_of(results, is_wanted)};
  const auto has_the_method =
      [&, method = find_operation(operation).method_of(wanted)](const nlohmann::json& result) {
        return result.at("operation") == operation &&
               result.at("parameters").value("method", "") == method;
      };
  // A method's first work is at its defaults, and a work ends where a version comes again.
  for (const auto& result : results) {
    if (!(record.has_these_arguments ? is_wanted(result) : has_the_method(result))) continue;
    if (!record.microseconds.emplace(result.at("version"), result.at("median_us")).second) break;
    record.size = {result.at("width"), result.at("height")};
    record.copy_gigabytes_per_second = result.at("copy_gb_per_s");
  }
  return record;
}

}  // namespace warplens::gui
