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

/// Appends each value after a space.
inline void append_numbers(std::string& text, std::span<const double> values, bool doubles) {
    for (const double value : values) {
        text += ' ';
        doubles ? append_number(text, value) : append_number(text, float(value));
    }
}

inline void append_numbers(std::string& text, Vec3 point, bool doubles) {
    append_numbers(text, std::array{point.x, point.y, point.z}, doubles);
}

inline int color_byte(double share) { return int(std::lround(255 * std::min(std::max(0.0, share), 1.0))); }

/// A user's name as one word of a header: blanks, control characters and those that start comments become `_`.
inline std::string as_word(std::string name) {
    for (char& letter : name)
        if (static_cast<unsigned char>(letter) <= ' ' || letter == '#' || letter == '\\' || letter == '\x7f')
            letter = '_';
    return name.empty() ? "_" : name;
}

/// Appends `text_of(i)` for each i, made on all threads.
template <class TextOf>
void append_in_order(File& file, std::size_t count, TextOf&& text_of) {
    in_order(count, text_of, [&](const std::string& text) { file.append(text); });
}

} // namespace voxflow::plugins::io
