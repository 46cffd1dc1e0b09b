// The TOML of scenes, lessons, settings and cards. Every value knows where it was written, so that
// a mistake can be pointed at.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/errors.hpp"

namespace warplens {

/// An Error whose message names a file and a line.
struct Mistake : Error {
  Mistake(const std::string& file, int its_line, std::string_view why);

  int line;
};

/// Several, in the order of their lines. Its own message is that of the first.
struct Mistakes : Mistake {
  explicit Mistakes(std::vector<Mistake> found) : Mistake(found.at(0)), all(std::move(found)) {}

  std::vector<Mistake> all;
};

/// Lets a reader go on after a mistake, so that one reading finds them all.
class MistakeLog {
 public:
  /// Returns whether `work` met no mistake.
  template <class Work>
  bool attempt(const Work& work) {
    try {
      work();
      return true;
    } catch (const Mistakes& several) {
      found_.insert(found_.end(), several.all.begin(), several.all.end());
    } catch (const Mistake& mistake) {
      found_.push_back(mistake);
    }
    return false;
  }

  /// Throws Mistakes if there were any.
  void expect_none() const;

 private:
  std::vector<Mistake> found_;
};

/// A value, a list or a table. Asking for what it is not throws a Mistake.
class Field {
 public:
  /// The whole of a file, whose `format` must be at most `newest_format`.
  static Field parse(std::string_view text, const std::string& file, int newest_format);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int line() const { return first_line_; }
  [[nodiscard]] bool is_table() const { return shape_ == Shape::table; }
  [[nodiscard]] bool is_list() const { return shape_ == Shape::list; }

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] int integer(int least, int most) const;
  [[nodiscard]] double number(double least, double most) const;
  /// The place of its text among `words`.
  [[nodiscard]] size_t choice(const std::vector<std::string>& words) const;
  /// A text, a number or a flag as `--set` would take it; a list of them with commas between.
  [[nodiscard]] std::string as_written() const;

  [[nodiscard]] const std::vector<Field>& list() const;
  [[nodiscard]] const std::vector<Field>& members() const;
  /// Null if the table has no such key.
  [[nodiscard]] const Field* find(std::string_view key) const;
  [[nodiscard]] const Field& at(std::string_view key) const;
  /// A misspelt key would otherwise be ignored in silence.
  void expect_only(const std::vector<std::string>& keys) const;

  [[noreturn]] void refuse(std::string_view why) const;
  /// For a mistake this far into a text of several lines.
  [[noreturn]] void refuse_at(size_t offset, std::string_view why) const;

  /// Returns what `work` does. An Error of its is thrown again as a Mistake in this field.
  template <class Work>
  decltype(auto) blame(const Work& work) const {
    try {
      return work();
    } catch (const Mistake&) {
      throw;
    } catch (const Error& error) {
      refuse(error.what());
    }
  }

 private:
  struct Builder;
  enum class Shape : uint8_t { value, list, table };

  [[noreturn]] void expect(std::string_view what) const;

  std::string file_;
  std::string name_;
  int first_line_ = 1;
  int last_line_ = 1;
  Shape shape_ = Shape::value;
  std::variant<std::monostate, bool, int64_t, double, std::string> value_;
  std::vector<Field> children_;
};

/// As a TOML string. Throws Error for text that is not UTF-8, which TOML cannot hold.
std::string quoted_for_toml(const std::string& text);

}  // namespace warplens
