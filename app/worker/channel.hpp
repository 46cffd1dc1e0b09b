#pragma once

#include <chrono>
#include <functional>
#include <span>

#include "core/errors.hpp"

namespace warplens {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept { std::swap(number_, other.number_); }
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_ = -1;
};

/// The other end has gone.
struct ChannelClosed : Error {
  ChannelClosed() : Error("the pipe was closed") {}
};

/// Bytes to and from another process.
class Channel {
 public:
  /// Called often while bytes are awaited. It may throw, to give up.
  using Patience = std::function<void()>;

  Channel(Descriptor from, Descriptor to) : from_(std::move(from)), to_(std::move(to)) {}

  /// Whether a read would find something, or the end, within this time.
  [[nodiscard]] bool can_read(std::chrono::milliseconds time) const;
  void read(std::span<std::byte> bytes, const Patience& patience) const;
  void write(std::span<const std::byte> bytes, const Patience& patience) const;

 private:
  Descriptor from_;
  Descriptor to_;
};

}  // namespace warplens
