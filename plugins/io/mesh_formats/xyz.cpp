#include "io/mesh_formats/xyz.hpp"

#include "io/codecs/text.hpp"
#include "io/codecs/text_reader.hpp"
#include "io/mesh_formats/columns.hpp"
#include "io/mesh_formats/unit_comment.hpp"
#include "io/mesh_formats/xyz_table.hpp"

namespace voxflow::plugins::io {
namespace {

/// These are the positions of x, y and z among a table's columns.
using Axes = std::array<std::size_t, 3>;

/// Guesses names for the columns after x, y and z. Three numbers of length one are a normal, and three whole ones up to
/// 255 are a colour. Any other column keeps its name.
void guess_names(std::span<NamedColumn> columns) {
    const auto all_rows = [&](std::size_t first, const auto& test) {
        for (std::size_t row = 0; row < columns[first].values.size(); ++row)
            if (!test(Vec3{columns[first].values[row], columns[first + 1].values[row], columns[first + 2].values[row]}))
                return false;
        return true;
    };
    const auto is_byte = [](double value) { return value >= 0 && value <= 255 && value == std::trunc(value); };
    for (std::size_t first = 0; first < columns.size(); ++first) {
        const bool three = first + 3 <= columns.size();
        const bool normal =
            three && all_rows(first, [](Vec3 row) { return std::abs(length(row) - 1) < 0.01 || row == Vec3{}; }) &&
            !all_rows(first, [](Vec3 row) { return row == Vec3{}; });
        const bool has_alpha = first + 4 == columns.size() &&
                               std::ranges::all_of(columns.back().values, [](double value) { return value == 255; });
        const bool color = three && (has_alpha || (columns.size() - first) % 3 == 0) && all_rows(first, [&](Vec3 row) {
                               return is_byte(row.x) && is_byte(row.y) && is_byte(row.z);
                           });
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

std::optional<Axes> named_axes(const std::vector<XyzColumn>& columns) {
    Axes axes{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto is_axis = [&](const XyzColumn& column) { return same_word(column.heading.name, {&"xyz"[axis], 1}); };
        axes[axis] = std::size_t(std::ranges::find_if(columns, is_axis) - columns.begin());
        if (axes[axis] == columns.size()) return std::nullopt;
    }
    return axes;
}

/// Returns the first three columns of numbers that stand side by side, or else just the first three.
Axes first_numbers(const std::vector<XyzColumn>& columns) {
    const auto found = std::search_n(columns.begin(), columns.end(), 3, false,
                                     [](const XyzColumn& column, bool is_text) { return column.is_text() == is_text; });
    const std::size_t first = found == columns.end() ? 0 : std::size_t(found - columns.begin());
    return {first, first + 1, first + 2};
}

std::string cell_in_words(std::string_view text) {
    return text.empty() ? "an empty cell" : fmt::format("\"{}\"", printable(text));
}

std::string column_in_words(const XyzColumn& column) {
    return column.heading.name.empty() ? fmt::format("column {}", column.place + 1)
                                       : fmt::format("column \"{}\"", printable(column.heading.name));
}

void check_coordinates(const XyzTable& table, const Axes& axes, const std::string& file) {
    for (std::size_t axis = 0; axis < 3; ++axis)
        if (const XyzColumn::Sighting& cell = table.columns[axes[axis]].not_finite)
            throw Error("{}:{}: expected a finite number for {}, but found {}; mend or remove that row", file,
                        cell.line, "xyz"[axis], cell_in_words(cell.text));
}

/// Warns of the first few columns that have cells which are no numbers.
void warn_of_text(const XyzTable& table, const MeshSource& source) {
    int left = 8;
    for (const XyzColumn& column : table.columns) {
        if (!column.unreadable || left-- <= 0) continue;
        source.warn(fmt::format("{}:{}: {} holds {}, {}", source.file.name(), column.unreadable.line,
                                column_in_words(column), cell_in_words(column.unreadable.text),
                                column.is_text() ? "and was left out; only columns of numbers become attributes"
                                                 : "and each such cell was read as NaN; write numbers there"));
    }
}

/// Returns the columns of numbers beside the coordinates, under the names that they get as attributes.
std::vector<NamedColumn> take_other_columns(XyzTable& table, const Axes& axes) {
    std::vector<NamedColumn> others;
    std::size_t before_axes = 0;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        XyzColumn& column = table.columns[index];
        if (column.is_text() || std::ranges::count(axes, index) > 0) continue;
        const std::string& name = column.heading.name;
        others.push_back(
            {name.empty() ? fmt::format("column{}", index + 1) : name, SampleType::float64, std::move(column.values)});
        if (index < axes[0]) ++before_axes;
    }
    if (table.columns[axes[0]].heading.name.empty()) guess_names(std::span(others).subspan(before_axes));
    return others;
}

} // namespace

MeshData read_xyz(const MeshSource& source) {
    const std::string bytes = read_bytes(source.file);
    XyzTable table = read_xyz_table(bytes, source.file.name());
    if (table.rows == 0) return {};
    const std::optional<Axes> named = named_axes(table.columns);
    const Axes axes = named.value_or(first_numbers(table.columns));
    check_coordinates(table, axes, source.file.name());
    const XyzColumn &x = table.columns[axes[0]], &y = table.columns[axes[1]], &z = table.columns[axes[2]];
    if (!named && table.has_heading && table.columns.size() > 3)
        source.warn(
            fmt::format("{}: no heading names x, y and z among the columns, so {} are taken", source.file.name(),
                        axes[0] == 0 ? "the first three" : fmt::format("those from number {} on", x.place + 1)));
    warn_of_text(table, source);
    const bool has_unit =
        x.heading.unit != LengthUnit::none && x.heading.unit == y.heading.unit && x.heading.unit == z.heading.unit;
    source.set_unit(has_unit ? x.heading.unit : unit_in_outer_comments(bytes));

    MeshData mesh;
    mesh.points.reserve(table.rows);
    for (std::size_t row = 0; row < table.rows; ++row)
        mesh.points.push_back({x.values[row], y.values[row], z.values[row]});
    add_columns(take_other_columns(table, axes), Domain::vertex, mesh);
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
                        .holds_faces = false,
                        .loses_groups = true});
}

} // namespace voxflow::plugins::io
