#include "graph/path_names.hpp"

#include "core/paths.hpp"

#include <voxflow/core/files.hpp>
#include <voxflow/core/length_unit.hpp>

#include <glob.h>

namespace voxflow::graph {
namespace {

constexpr std::string_view stem_ending = "_stem", parent_ending = "_parent";

/// Returns the path in a form that ends in the name of what it leads to, and so not in a slash, `.` or `..`. Links keep
/// their own names.
std::filesystem::path ending_in_name(std::filesystem::path path) {
    while (path.has_relative_path() && (!path.has_filename() || path.filename() == ".")) path = path.parent_path();
    if (!path.empty() && path.filename() != "..") return path;
    const std::filesystem::path whole = core::resolved(path / ".");
    return whole.has_filename() ? whole : whole.parent_path();
}

/// Tells whether the last name of a path is a pattern. Brackets are common in plain names, so they count only if they
/// match a file.
bool ends_in_glob(const std::filesystem::path& path) {
    const std::string name = path.filename();
    if (std::error_code error; name.find_first_of("*?[") == std::string::npos || exists(path, error)) return false;
    if (name.find_first_of("*?") != std::string::npos) return true;
    glob_t found{};
    const bool matches = glob(path.c_str(), GLOB_NOSORT, nullptr, &found) == 0;
    globfree(&found);
    return matches;
}

/// Returns what stands between the wildcards of a pattern, joined by `_`: "slice_ch1" for "slice_*-ch1".
std::string fixed_part(std::string_view pattern) {
    constexpr std::string_view separators = "_-. ";
    std::string result;
    while (!pattern.empty()) {
        const std::size_t wildcard = std::min(pattern.find_first_of("*?["), pattern.size());
        std::string_view piece = pattern.substr(0, wildcard);
        piece.remove_prefix(std::min(piece.find_first_not_of(separators), piece.size()));
        piece = piece.substr(0, piece.find_last_not_of(separators) + 1);
        if (!piece.empty() && !result.empty()) result += '_';
        result += piece;
        pattern.remove_prefix(wildcard);
        const std::size_t bracket = pattern.starts_with('[') ? pattern.find(']', 2) : std::string_view::npos;
        pattern.remove_prefix(bracket != std::string_view::npos ? bracket + 1
                                                                : std::min<std::size_t>(1, pattern.size()));
    }
    return result;
}

/// Tells whether the last dot of a name is the point of a length, as in "core_2.5um" or "core_2.5um_*".
bool ends_in_length(const std::filesystem::path& name) {
    const std::string before = name.stem(), after = name.extension();
    if (before.empty() || std::isdigit(static_cast<unsigned char>(before.back())) == 0) return false;
    const std::size_t unit = after.find_first_not_of("0123456789", 1);
    if (unit == 1 || unit == std::string::npos) return false;
    return length_unit_named(after.substr(unit, after.find_first_of("_-*?[", unit) - unit)).has_value();
}

std::string without_extension(std::filesystem::path name) {
    if (has_suffix(name, ".gz")) name = name.stem();
    return ends_in_length(name) ? name : name.stem();
}

} // namespace

std::string stem_of(const std::filesystem::path& path) {
    if (path.empty()) return {};
    const std::filesystem::path named = ending_in_name(path);
    const std::filesystem::path name = named.filename();
    const bool is_glob = ends_in_glob(named);
    std::error_code error;
    const bool is_folder = !path.has_filename() || is_directory(named, error);
    std::string stem = is_folder ? name.string() : without_extension(name);
    if (!is_glob) return stem;
    stem = fixed_part(stem);
    return stem.empty() ? parent_name_of(named) : stem;
}

std::string parent_name_of(const std::filesystem::path& path, std::size_t levels) {
    if (path.empty()) return {};
    std::filesystem::path folder = ending_in_name(path);
    for (std::size_t level = 0; level < levels; ++level) folder = ending_in_name(folder.parent_path());
    return stem_of(folder / "");
}

std::string PathName::text() const {
    std::string result = parameter;
    for (std::size_t level = 0; level < levels; ++level) result += parent_ending;
    return levels == 0 ? result.append(stem_ending) : result;
}

std::optional<PathName> PathName::parse(std::string_view text,
                                        const std::function<bool(const std::string&)>& is_parameter) {
    if (text.ends_with(stem_ending)) {
        const PathName name{std::string(text.substr(0, text.size() - stem_ending.size()))};
        return is_parameter(name.parameter) ? std::optional(name) : std::nullopt;
    }
    PathName name{std::string(text)};
    while (name.parameter.ends_with(parent_ending)) {
        name.parameter.resize(name.parameter.size() - parent_ending.size());
        ++name.levels;
        if (is_parameter(name.parameter)) return name;
    }
    return std::nullopt;
}

} // namespace voxflow::graph
