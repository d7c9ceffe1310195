#pragma once

#include <voxflow/core/files.hpp>
#include <voxflow/core/vector.hpp>
#include <voxflow/core/work.hpp>

#include <array>
#include <charconv>
#include <string>

namespace voxflow::plugins::io {

/// Appends the shortest digits that read back as the same number.
template <class Number>
void append_number(std::string& text, Number number) {
    std::array<char, 32> digits; // NOLINT(cppcoreguidelines-pro-type-member-init)
    text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

/// Appends each value after a space. Unless `doubles` is set, the values are rounded to floats.
inline void append_numbers(std::string& text, std::span<const double> values, bool doubles) {
    for (const double value : values) {
        text += ' ';
        if (doubles) append_number(text, value);
        else append_number(text, float(value));
    }
}

inline void append_numbers(std::string& text, Vec3 point, bool doubles) {
    append_numbers(text, std::array{point.x, point.y, point.z}, doubles);
}

/// Turns a colour component from 0 to 1 into one from 0 to 255.
inline int color_byte(double fraction) { return int(std::lround(255 * std::min(std::max(0.0, fraction), 1.0))); }

/// Turns a user's name into one word of a header. Blanks, control characters, `#` and backslashes become `_`.
inline std::string as_word(std::string name) {
    for (char& letter : name)
        if (static_cast<unsigned char>(letter) <= ' ' || letter == '#' || letter == '\\' || letter == '\x7f')
            letter = '_';
    return name.empty() ? "_" : name;
}

/// Calls `text_of(i)` for each i below `count` on all threads, and appends the texts to the file in order.
template <class TextOf>
void append_in_order(File& file, std::size_t count, TextOf&& text_of) {
    in_order(count, text_of, [&](const std::string& text) { file.append(text); });
}

} // namespace voxflow::plugins::io
