#include "cards/chosen_card.hpp"

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <format>
#include <fstream>
#include <sstream>

#include "cards/card_file.hpp"
#include "core/alternatives.hpp"
#include "core/errors.hpp"

namespace warplens::cards {
namespace {

const std::map<std::string, std::string_view>& shipped_texts() {
  static const std::map<std::string, std::string_view> texts{
#include "shipped_cards.inc"
  };
  return texts;
}

std::string letters_and_digits_of(std::string name) {
  std::erase_if(name, [](char letter) { return letter == ' ' || letter == '-'; });
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return name;
}

/// That of a shipped card, however its name is spelled. Empty for any other name.
std::string key_of(const std::string& name) {
  for (const auto& [key, text] : shipped_texts()) {
    if (letters_and_digits_of(key) == letters_and_digits_of(name)) return key;
  }
  return "";
}

}  // namespace

const std::map<std::string, Card>& shipped_cards() {
  static const std::map<std::string, Card> cards = [] {
    std::map<std::string, Card> parsed;
    for (const auto& [key, text] : shipped_texts()) parsed[key] = parse_card(text, key);
    return parsed;
  }();
  return cards;
}

Card find_card(const std::string& choice) {
  if (const auto found = shipped_texts().find(key_of(choice)); found != shipped_texts().end())
    return parse_card(found->second, choice);
  if (std::error_code error; !std::filesystem::is_regular_file(choice, error)) {
    std::vector<std::string> keys;
    for (const auto& [key, text] : shipped_texts()) keys.push_back(key);
    throw UsageError(std::format("there is no card or card file '{}'; choose {}", choice,
                                 list_alternatives(keys)));
  }
  const std::ifstream file(choice);
  if (!file) throw Error(std::format("cannot read {}: {}", choice, std::strerror(errno)));
  return parse_card((std::ostringstream() << file.rdbuf()).str(), choice);
}

void choose_card(const std::string& choice) {
  find_card(choice);
  const bool is_shipped = shipped_texts().contains(key_of(choice));
  setenv(card_variable, is_shipped ? choice.c_str() : std::filesystem::absolute(choice).c_str(), 1);
}

std::string with_article(const std::string& name) {
  // The names are initials, and those of these letters start with a vowel.
  const bool takes_an = name.find_first_of("AEFHILMNORSX") == 0;
  return (takes_an ? "an " : "a ") + name;
}

const Card& chosen_card() {
  static const Card card = [] {
    const char* choice = std::getenv(card_variable);
    return find_card(choice == nullptr || *choice == '\0' ? default_card : choice);
  }();
  return card;
}

}  // namespace warplens::cards
