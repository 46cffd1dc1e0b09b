#pragma once

#include <optional>

#include "engine/cancel_token.hpp"
#include "engine/report.hpp"

namespace warplens {

/// Holds results against the reference. It shares nothing with an Engine, so it can work on
/// another thread while the engine goes on.
class Checker {
 public:
  /// Settles every verdict that reads `checking`.
  void check(Report& report, const CancelToken& cancel = {});

  /// Equal for two steps exactly when one reference serves both.
  struct Key {
    uint64_t input = 0;
    std::string operation;
    Arguments arguments;

    explicit Key(const StepReport& report);
    bool operator==(const Key&) const = default;
  };

 private:
  struct Reference {
    Key key;
    std::vector<Image> outputs;
  };

  Verdict judge(const StepReport& report, const CancelToken& cancel);

  std::optional<Reference> last_;  ///< Toggling versions asks for the same one again and again.
};

}  // namespace warplens
