#include "io/mesh_formats/unit_comment.hpp"

#include "io/codecs/text_reader.hpp"

namespace voxflow::plugins::io {

std::string unit_comment(std::string_view mark, LengthUnit unit) {
    return unit == LengthUnit::none ? "" : fmt::format("{} unit: {}\n", mark, name_of(unit));
}

LengthUnit unit_in_comment(std::string_view comment) {
    constexpr std::string_view gap = " \t:=";
    comment = stripped(comment);
    const std::string_view key = comment.substr(0, comment.find_first_of(gap));
    if (!same_word(key, "unit") && !same_word(key, "units")) return LengthUnit::none;
    return length_unit_named(stripped(comment.substr(key.size()), gap)).value_or(LengthUnit::none);
}

LengthUnit unit_in_outer_comments(std::string_view text) {
    const auto unit_in = [](std::string_view line) {
        return line.starts_with('#') ? unit_in_comment(line.substr(1)) : LengthUnit::none;
    };
    for (TextReader lines(text, "", {.comments = false}); lines.next_line();) {
        const std::string_view line = stripped(lines.whole_line());
        if (!line.starts_with('#')) break;
        if (unit_in(line) != LengthUnit::none) return unit_in(line);
    }
    text = stripped(text, " \t\r\n");
    return unit_in(stripped(text.substr(text.find_last_of("\r\n") + 1)));
}

} // namespace voxflow::plugins::io
