#include "io/mesh_formats/xyz_heading.hpp"

#include "io/codecs/text_reader.hpp"
#include "io/mesh_formats/xyz_cells.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

namespace voxflow::plugins::io {
namespace {

/// Parts a column's name from its quotes and its unit, and turns ParaView's names for points and normals into ours.
ColumnName name_in(std::string_view cell, std::size_t column) {
    const std::size_t bracket = std::min(cell.size(), cell.find_first_of("[("));
    const std::string_view name = stripped(cell.substr(0, bracket), "\"' \t");
    for (int axis = 0; axis < 3; ++axis)
        for (const char sign : {':', '_'}) {
            if (name == fmt::format("Points{}{}", sign, axis)) return {{"xyz"[axis]}};
            if (name == fmt::format("Normals{}{}", sign, axis)) return {{'n', "xyz"[axis]}};
        }
    return {name.empty() ? fmt::format("column{}", column + 1) : std::string(name),
            length_unit_named(stripped(cell.substr(bracket), "[]()\"' \t")).value_or(LengthUnit::none)};
}

/// Splits a line at any delimiter and at blanks. A unit in brackets stays with the name before it.
std::vector<std::string> words_with_units(std::string_view line) {
    std::vector<std::string> words, cells;
    boost::split(words, line, boost::is_any_of(",;\t "));
    for (const std::string& word : words) {
        if (word.find_first_not_of("[(") == 0) cells.push_back(word);
        else if (!cells.empty()) cells.back() += word;
    }
    return cells;
}

/// Splits a line into `count` names, at blanks only if it must. Returns none if the line has another number of them.
std::vector<ColumnName> heading_names(std::string_view line, std::size_t count) {
    std::vector<std::string> cells;
    boost::split(cells, line, boost::is_any_of(",;\t"));
    if (cells.size() != count && line.find('"') != std::string_view::npos) {
        std::vector<Cell> quoted;
        split_cells(line, delimiter_of(line), quoted);
        cells.clear();
        for (const Cell& cell : quoted) cells.emplace_back(cell.text);
    }
    while (cells.size() > count && stripped(cells.back()).empty()) cells.pop_back();
    if (cells.size() != count) cells = words_with_units(line);
    if (cells.size() != count) return {};
    std::vector<ColumnName> names;
    for (std::size_t column = 0; column < count; ++column) names.push_back(name_in(cells[column], column));
    return names;
}

} // namespace

bool names_all_axes(const std::vector<ColumnName>& names) {
    return std::ranges::all_of(std::array{"x", "y", "z"}, [&](const char* axis) {
        return std::ranges::any_of(names, [&](const ColumnName& column) { return same_word(column.name, axis); });
    });
}

std::vector<ColumnName> column_names(std::string_view lines, std::size_t count) {
    std::vector<ColumnName> best;
    for (TextReader text(lines, "", {.comments = false}); text.next_line();) {
        const std::string_view line = text.whole_line();
        const bool is_comment = stripped(line).starts_with('#');
        const std::string_view bare = stripped(is_comment ? stripped(line, "# \t") : line, "/ ");
        std::vector<ColumnName> names = heading_names(bare, count);
        // A heading may end in a comment.
        if (names.empty()) names = heading_names(bare.substr(0, bare.find(" #")), count);
        const bool is_blank = stripped(line, ",; \t").empty();
        if (names_all_axes(names) || (!names.empty() && !is_comment && !is_blank && !names_all_axes(best)))
            best = std::move(names);
    }
    return best;
}

} // namespace voxflow::plugins::io
