#include "io/mesh_formats/xyz_heading.hpp"

#include "io/codecs/text_reader.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

namespace voxflow::plugins::io {
namespace {

/// Strips a column's name of quotes and of a unit, and turns ParaView's names for points and normals into ours.
std::string plain_name(std::string name, std::size_t column) {
    name = boost::trim_copy_if(name.substr(0, name.find_first_of("[(")), boost::is_any_of("\"' \t"));
    for (int axis = 0; axis < 3; ++axis)
        for (const char sign : {':', '_'}) {
            if (name == fmt::format("Points{}{}", sign, axis)) return {"xyz"[axis]};
            if (name == fmt::format("Normals{}{}", sign, axis)) return {'n', "xyz"[axis]};
        }
    return name.empty() ? fmt::format("column{}", column + 1) : name;
}

/// Splits a line into `count` names, at blanks only if it must. Returns none if the line has another number of them.
std::vector<std::string> names_in(const std::string& line, std::size_t count) {
    std::vector<std::string> cells;
    boost::split(cells, line, boost::is_any_of(",;\t"));
    if (cells.size() != count) {
        boost::split(cells, line, boost::is_any_of(",;\t "));
        std::erase_if(cells, [](const std::string& cell) { return cell.find_first_not_of("[(") != 0; });
    }
    if (cells.size() != count) return {};
    for (std::size_t column = 0; column < count; ++column) cells[column] = plain_name(cells[column], column);
    return cells;
}

} // namespace

bool names_all_axes(const std::vector<std::string>& names) {
    return std::ranges::all_of(std::array{"x", "y", "z"}, [&](const char* axis) {
        return std::ranges::any_of(names, [&](const std::string& name) { return same_word(name, axis); });
    });
}

std::vector<std::string> column_names(std::string_view lines, std::size_t count) {
    std::vector<std::string> best;
    for (TextReader text(lines, "", {.comments = false}); text.next_line();) {
        const std::string line(text.rest());
        std::vector<std::string> names = names_in(boost::trim_left_copy_if(line, boost::is_any_of("#/ ")), count);
        if (names_all_axes(names) || (!names.empty() && !line.starts_with('#') && !names_all_axes(best)))
            best = std::move(names);
    }
    return best;
}

} // namespace voxflow::plugins::io
