#pragma once

#include <string>

#include "engine/cancel_token.hpp"

namespace warplens::gui {

/// The one message over the picture. An error stays until it is dismissed or replaced.
class Notice {
 public:
  void inform(std::string message) { set(std::move(message), false); }
  void fail(std::string message) { set(std::move(message), true); }
  void dismiss() { message_.clear(); }

  [[nodiscard]] bool visible() const {
    return !message_.empty() && (is_error_ || Clock::now() - since_ < std::chrono::seconds(5));
  }
  [[nodiscard]] bool is_error() const { return visible() && is_error_; }
  [[nodiscard]] const std::string& message() const { return message_; }

 private:
  void set(std::string message, bool is_error) {
    message_ = std::move(message);
    is_error_ = is_error;
    since_ = Clock::now();
  }

  std::string message_;
  bool is_error_ = false;
  Clock::time_point since_;
};

}  // namespace warplens::gui
