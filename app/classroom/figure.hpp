// A number that a lesson does not state, but asks of a run.
#pragma once

#include <set>

#include "classroom/quantities.hpp"

namespace warplens {

struct Figure {
  enum class Kind : uint8_t { quantity, card, problem };

  Kind kind = Kind::quantity;
  const Quantity* quantity = nullptr;
  std::vector<Step> steps = {};  ///< One, or two for the first's over the second's.
  std::string property = {};     ///< Of the card.

  /// Reads what stands between the braces, where `running` is on screen. If that has no operation,
  /// only the figure's name is read. Throws UsageError.
  static Figure parse(std::string_view text, const Step& running);
};

/// Where a number is from.
struct Origin {
  enum class Kind : uint8_t { measured, recorded, simulated, predicted };

  Kind kind = Kind::measured;
  std::string device = {};
  std::string size = {};
  bool is_rough = false;  ///< For a prediction.

  auto operator<=>(const Origin&) const = default;
};

struct FigureValue {
  enum class State : uint8_t { waiting, known, failed };

  State state = State::waiting;
  std::string text = {};  ///< The value, or why there is none.
  double number = 0;
  std::set<Origin> origins = {};
};

inline constexpr std::string_view blanks = " \t\r\n";

std::string_view trimmed(std::string_view text);

}  // namespace warplens
