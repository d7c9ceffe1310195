#include <voxflow/core/error.hpp>
#include <voxflow/core/length_unit.hpp>

#include <strings.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace voxflow {
namespace {

struct KnownUnit {
    /// The first is the unit's own name. All are in lower case, and singular where the plural only adds an s.
    std::array<std::string_view, 8> names;
    /// This is a whole number, so that the ratio of two units is rounded only once.
    double picometres;
};

/// These stand in the order of `LengthUnit`. Unicode has two signs each for micro and for the ångström.
constexpr std::array<KnownUnit, 12> known_units{{
    {{""}, 0},
    {{"pm", "picometre", "picometer"}, 1},
    {{"angstrom", "\u00e5ngstr\u00f6m", "\u00c5ngstr\u00f6m", "angstroem", "\u00e5", "\u00c5", "\u212b"}, 1e2},
    {{"nm", "nanometre", "nanometer"}, 1e3},
    {{"um", "\u00b5m", "\u03bcm", "micron", "micrometre", "micrometer"}, 1e6},
    {{"mm", "millimetre", "millimeter"}, 1e9},
    {{"cm", "centimetre", "centimeter"}, 1e10},
    {{"dm", "decimetre", "decimeter"}, 1e11},
    {{"m", "metre", "meter"}, 1e12},
    {{"km", "kilometre", "kilometer"}, 1e15},
    {{"inch", "in", "inches"}, 254e8},
    {{"foot", "ft", "feet"}, 3048e8},
}};

} // namespace

std::string_view name_of(LengthUnit unit) { return known_units.at(std::size_t(unit)).names.front(); }

std::optional<LengthUnit> length_unit_named(std::string_view text) {
    std::string name;
    for (const unsigned char letter : text)
        if (std::isspace(letter) == 0) name += char(std::tolower(letter));
    // Only words have a plural: "ms" is no length.
    if (name.size() > 5 && name.ends_with('s') && name != "inches") name.pop_back();
    if (name.empty()) return std::nullopt;
    for (std::size_t unit = 1; unit < known_units.size(); ++unit)
        if (std::ranges::count(known_units[unit].names, name) > 0) return LengthUnit(unit);
    return std::nullopt;
}

LengthUnit checked_length_unit(std::string_view text) {
    if (const auto unit = length_unit_named(text)) return *unit;
    if (text.size() == 4 && strncasecmp(text.data(), "none", 4) == 0) return LengthUnit::none;
    std::string names;
    for (std::size_t unit = 1; unit < known_units.size(); ++unit)
        names += fmt::format("{}, ", name_of(LengthUnit(unit)));
    throw Error("\"{}\" is no unit of length; the units are {}and none", text, names);
}

double conversion_factor(LengthUnit from, LengthUnit to) {
    if (from == LengthUnit::none || to == LengthUnit::none) return 1;
    return known_units.at(std::size_t(from)).picometres / known_units.at(std::size_t(to)).picometres;
}

} // namespace voxflow
