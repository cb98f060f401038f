#pragma once

#include <random>

#include "base/text.hpp"

namespace gatehouse::test {

constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
constexpr std::string_view letters_and_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// The same for the same seed. Tests make their tokens with it, so that this repository holds none.
inline std::string random_text(size_t size, std::string_view alphabet = letters_and_digits,
                               unsigned seed = 1) {
  std::mt19937 random(seed);
  std::string text(size, ' ');
  std::ranges::generate(text, [&] { return alphabet[random() % alphabet.size()]; });
  return text;
}

}  // namespace gatehouse::test
