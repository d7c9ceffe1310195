#include "io/mesh_formats/xyz.hpp"

#include "io/codecs/text.hpp"
#include "io/codecs/text_reader.hpp"
#include "io/mesh_formats/columns.hpp"
#include "io/mesh_formats/xyz_heading.hpp"

namespace voxflow::plugins::io {
namespace {

/// Skips the lines above the first point, and returns the words of that point. Sets `has_heading` if one of the skipped
/// lines has several words.
std::vector<std::string_view> skip_headings(TextReader& text, bool& has_heading) {
    constexpr int most_headings = 20;
    std::vector<std::vector<std::string_view>> headings;
    while (text.next_line()) {
        std::vector<std::string_view> words;
        while (!text.line_is_over()) words.push_back(text.word());
        if (words.size() >= 3 && (parse_number(words[0].substr(0, words[0].find(','))) ||
                                  (parse_number(words[1]) && parse_number(words[2]))))
            return words;
        has_heading = has_heading || words.size() > 1;
        if (headings.size() == most_headings || (words.size() == 2 && parse_number(words[0])))
            text.expected("a line of x, y and z", words[0]);
        headings.push_back(std::move(words));
    }
    if (!headings.empty() && !(headings.back().size() >= 3 && same_word(headings.back()[0], "x")))
        text.expected("a line of x, y and z", headings[0][0]);
    return {};
}

/// Guesses names for the columns after x, y and z. Three numbers of length one are a normal, and three whole ones up to
/// 255 are a colour. Any other column is named by its number.
void guess_names(std::vector<NamedColumn>& columns) {
    const auto all_rows = [&](std::size_t first, const auto& test) {
        for (std::size_t row = 0; row < columns[first].values.size(); ++row)
            if (!test(Vec3{columns[first].values[row], columns[first + 1].values[row], columns[first + 2].values[row]}))
                return false;
        return true;
    };
    const auto is_byte = [](double value) { return value >= 0 && value <= 255 && value == std::trunc(value); };
    for (std::size_t first = 3; first < columns.size(); ++first) {
        const bool three = first + 3 <= columns.size();
        const bool normal =
            three && all_rows(first, [](Vec3 row) { return std::abs(length(row) - 1) < 0.01 || row == Vec3{}; }) &&
            !all_rows(first, [](Vec3 row) { return row == Vec3{}; });
        const bool has_alpha = first + 4 == columns.size() &&
                               std::ranges::all_of(columns.back().values, [](double value) { return value == 255; });
        const bool color = three && (has_alpha || (columns.size() - first) % 3 == 0) && all_rows(first, [&](Vec3 row) {
                               return is_byte(row.x) && is_byte(row.y) && is_byte(row.z);
                           });
        columns[first].name = fmt::format("column{}", first + 1);
        if (!normal && !color) continue;
        for (std::size_t part = 0; part < 3; ++part)
            columns[first + part].name =
                (normal ? std::array{"nx", "ny", "nz"} : std::array{"red", "green", "blue"})[part];
        first += 2;
        if (has_alpha && !normal) {
            ++first;
            columns[first].name = "alpha";
        }
    }
}

/// Returns the characters that separate columns, beside blanks. A semicolon always does. A comma does too, unless the
/// first line of numbers shows that it stands within numbers, or that the columns are separated without it.
std::string_view separators_in(std::string_view bytes, const std::string& name) {
    TextReader text(bytes, name, {.separators = ";"});
    while (text.next_line()) {
        const std::string_view first = text.word(), second = text.word();
        if (!parse_number(first.substr(0, first.find(',')))) continue;
        const auto has_inner_comma = [](std::string_view word) {
            return word.find(',') > 0 && word.find(',') < word.size() - 1;
        };
        if (!second.empty() && (has_inner_comma(first) || has_inner_comma(second))) return ";";
        if (!second.empty() && !first.ends_with(',') && !second.starts_with(',')) return ";";
        if (first.find(',') != std::string_view::npos || !second.empty()) break;
    }
    return ";,";
}

/// Returns the numbers of the columns that are named x, y and z, which must all be there.
std::array<std::size_t, 3> axis_columns(const std::vector<std::string>& names) {
    const auto column_of = [&](std::string_view axis) {
        const auto is_axis = [&](const std::string& name) { return same_word(name, axis); };
        return std::size_t(std::ranges::find_if(names, is_axis) - names.begin());
    };
    return {column_of("x"), column_of("y"), column_of("z")};
}

} // namespace

MeshData read_xyz(const MeshSource& source) {
    const std::string bytes = read_bytes(source.file);
    TextReader text(bytes, source.file.name(), {.separators = separators_in(bytes, source.file.name())});
    bool has_heading = false;
    const std::vector<std::string_view> first = skip_headings(text, has_heading);
    if (first.empty()) return {};
    const std::vector<std::string> names = column_names({bytes.data(), first[0].data()}, first.size());
    const bool named_axes = names_all_axes(names);
    if (has_heading && first.size() > 3 && !named_axes)
        source.warn(source.file.name() +
                    ": no heading names x, y and z among the columns, so the first three are taken");
    std::vector<NamedColumn> columns(first.size());
    for (std::size_t index = 0; index < names.size(); ++index) columns[index].name = names[index];
    auto axes = named_axes ? axis_columns(names) : std::array<std::size_t, 3>{0, 1, 2};
    // A coordinate must be finite, but the other columns may hold NaN.
    std::vector<std::uint8_t> is_coordinate(columns.size());
    for (const std::size_t index : axes) is_coordinate[index] = 1;
    const auto add = [&](std::size_t index, std::string_view word) {
        columns[index].values.push_back(is_coordinate[index] != 0 ? text.number(word) : text.any_number(word));
    };
    for (std::size_t index = 0; index < first.size(); ++index) add(index, first[index]);
    while (text.next_line()) {
        for (std::size_t index = 0; index < columns.size(); ++index) add(index, text.word());
        if (!text.line_is_over())
            text.expected(fmt::format("{} numbers as in the first line", columns.size()), text.word());
    }

    if (names.empty()) guess_names(columns);
    MeshData mesh;
    for (std::size_t row = 0; row < columns[0].values.size(); ++row)
        mesh.points.push_back(
            {columns[axes[0]].values[row], columns[axes[1]].values[row], columns[axes[2]].values[row]});
    std::ranges::sort(axes, std::greater());
    for (const std::size_t index : axes) columns.erase(columns.begin() + std::ptrdiff_t(index));
    add_columns(std::move(columns), Domain::vertex, mesh);
    return mesh;
}

void write_xyz(const Mesh& mesh, File& file, const MeshEncoding& encoding) {
    append_in_order(file, mesh.chunk_count(), [&](std::size_t index) {
        const MeshChunk chunk = mesh.chunk(index);
        const Attribute *normal = chunk.data().attribute("normal", Domain::vertex),
                        *color = chunk.data().attribute("color", Domain::vertex);
        std::string text, line;
        for (std::size_t vertex = chunk.begin.vertices; vertex < chunk.end.vertices; ++vertex) {
            line.clear();
            append_numbers(line, chunk.data().points[vertex], encoding.doubles);
            if (normal != nullptr && normal->width == 3) append_numbers(line, (*normal)[vertex], false);
            for (std::size_t part = 0; color != nullptr && color->width >= 3 && part < 3; ++part) {
                line += ' ';
                append_number(line, color_byte((*color)[vertex][part]));
            }
            text.append(line, 1); // This drops the space before the first number.
            text += '\n';
        }
        return text;
    });
}

MeshFormat xyz_format() {
    using enum Domain;
    const std::vector<MeshAbilities::HeldAttribute> held{{"normal", {vertex}}, {"color", {vertex}}};
    return format_with({.read = read_xyz,
                        .write = write_xyz,
                        .form = MeshAbilities::Form::text,
                        .attributes = held,
                        .holds_faces = false});
}

} // namespace voxflow::plugins::io
