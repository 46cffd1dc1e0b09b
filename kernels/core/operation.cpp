#include "core/operation.hpp"

#include <format>

#include "core/errors.hpp"

namespace warplens {

const Parameter& Operation::parameter(std::string_view parameter_name) const {
  std::vector<std::string> names;
  for (const Parameter& candidate : parameters) {
    if (candidate.name == parameter_name) return candidate;
    names.push_back(candidate.name);
  }
  throw UsageError(std::format("{} has no parameter '{}'; it takes {}", name, parameter_name,
                               names.empty() ? "none" : list_alternatives(names)));
}

Arguments Operation::complete(const Arguments& given) const {
  for (const auto& [key, value] : given) parameter(key).validate(value);
  Arguments all = given;
  for (const Parameter& each : parameters) all.try_emplace(each.name, each.default_value);
  return all;
}

}  // namespace warplens
