#include "cli/messages.hpp"

#include <algorithm>
#include <iostream>
#include <mutex>
#include <utility>

#include "user_code/kernel_sources.hpp"

namespace warplens::cli {
namespace {

std::mutex status_mutex;
std::string status_line;

std::string erased_status() {
  return status_line.empty() ? "" : '\r' + std::string(status_line.size(), ' ') + '\r';
}

}  // namespace

std::string printable(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, '?');
  return line;
}

void say(std::string_view message) {
  const std::scoped_lock lock(status_mutex);
  std::cerr << erased_status() + "warplens: " + printable(message) + '\n' + status_line;
}

void show_status(const std::string& line) {
  const std::scoped_lock lock(status_mutex);
  std::cerr << erased_status() + line;
  status_line = line;
}

void say_lines(const std::string& message) {
  for (const std::string_view line : lines_of(message)) say(line);
}

void say_warning(const std::string& warning) {
  static std::string last;
  if (!warning.empty() && std::exchange(last, warning) != warning) say("warning: " + warning);
}

}  // namespace warplens::cli
