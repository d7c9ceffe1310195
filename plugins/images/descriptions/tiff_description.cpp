#include "images/descriptions/tiff_description.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace voxflow::plugins::images {
namespace {

/// Returns the UTF-8 of a character below 65536.
std::string utf8_of(unsigned code) {
    const auto trailing = [](unsigned bits) { return char(0x80 | (bits & 0x3f)); };
    if (code < 0x80) return {char(code)};
    if (code < 0x800) return {char(0xc0 | code >> 6), trailing(code)};
    return {char(0xe0 | code >> 12), trailing(code >> 6), trailing(code)};
}

} // namespace

std::string_view without_blanks(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::optional<double> number_in(std::string_view text) {
    text = without_blanks(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    double number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || stop != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
    return number;
}

double count_in(std::string_view text) { return std::clamp(std::floor(number_in(text).value_or(1)), 1.0, 0x1p53); }

std::string unit_in(std::string_view text) {
    text = without_blanks(text);
    // UTF-8 has at least two bytes for any letter beyond ASCII, and no unit has two such letters in a row.
    const auto is_wide = [](unsigned char letter) { return letter >= 0x80; };
    const bool is_utf8 = std::ranges::adjacent_find(text, std::logical_and{}, is_wide) != text.end();
    std::string unit;
    while (!text.empty()) {
        unsigned code = 0;
        if (text.starts_with("\\u") && text.size() >= 6 &&
            std::from_chars(text.data() + 2, text.data() + 6, code, 16).ptr == text.data() + 6) {
            unit += utf8_of(code);
            text.remove_prefix(6);
        } else {
            unit += is_utf8 ? std::string(1, text.front()) : utf8_of(static_cast<unsigned char>(text.front()));
            text.remove_prefix(1);
        }
    }
    return unit;
}

} // namespace voxflow::plugins::images
