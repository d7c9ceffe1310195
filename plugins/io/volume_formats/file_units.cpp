#include "io/volume_formats/file_units.hpp"

#include "io/codecs/text_reader.hpp"

#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::io {
namespace {

/// Returns the unit of this name. Programs on Windows write the signs for micro and ångström in Latin-1.
std::optional<LengthUnit> unit_in_header(std::string_view name) {
    if (name == "\xb5m") return LengthUnit::um;
    if (name == "\xc5") return LengthUnit::angstrom;
    return length_unit_named(name);
}

bool names_no_unit(std::string_view name) {
    constexpr std::array words{"", "?", "???", "none", "unknown", "px", "pixel", "pixels", "voxel", "voxels"};
    return std::ranges::any_of(words, [&](std::string_view word) { return same_word(name, word); });
}

std::string without_control_characters(std::string text) {
    std::erase_if(text, [](unsigned char letter) { return letter < ' '; });
    return text;
}

} // namespace

CommonUnit common_unit(std::span<const std::string> names, std::vector<std::string>& warnings) {
    CommonUnit common;
    std::vector<std::string> unknown;
    for (std::size_t axis = 0; axis < names.size() && axis < 3; ++axis) {
        const std::optional<LengthUnit> unit = unit_in_header(names[axis]);
        if (!unit) {
            unknown.push_back(without_control_characters(names[axis]));
            continue;
        }
        if (common.unit == LengthUnit::none) common.unit = *unit;
        common.factors[int(axis)] = conversion_factor(*unit, common.unit);
    }
    if (common.unit != LengthUnit::none && !unknown.empty()) {
        warnings.push_back(fmt::format("one axis has the unit \"{:.40}\", which is no known length, so it is taken as "
                                       "{} like the others; set \"spacing\" if that is wrong",
                                       unknown.front(), name_of(common.unit)));
    } else if (const auto odd = std::ranges::find_if_not(unknown, names_no_unit); odd != unknown.end()) {
        warnings.push_back(
            fmt::format("\"{:.40}\" is no known unit of length, so it is left out; name one with \"unit\"", *odd));
    }
    return common;
}

Volume in_one_of(const Volume& volume, std::initializer_list<LengthUnit> named) {
    const auto is_named = [&](LengthUnit unit) { return std::ranges::count(named, unit) > 0; };
    if (volume.unit() == LengthUnit::none || is_named(volume.unit())) return volume;
    const bool is_small = conversion_factor(volume.unit(), LengthUnit::um) < 1;
    const LengthUnit unit = is_small && is_named(LengthUnit::um) ? LengthUnit::um : LengthUnit::mm;
    const double factor = conversion_factor(volume.unit(), unit);
    Affine map = volume.lattice().map;
    for (Vec3& step : map.axes) step = step * factor;
    map.origin = map.origin * factor;
    const Volume moved = volume.placed(map, volume.lattice().space).with_unit(unit);
    return volume.kind() == Kind::sdf ? scaled_distances(moved, factor) : moved;
}

Volume scaled_distances(const Volume& volume, double factor) {
    return map_bricks({volume},
                      {.kind = Kind::sdf,
                       .type = volume.type(),
                       .background = volume.background() * factor,
                       .position_independent = true},
                      [factor](const Box& box, std::span<const Block> in) {
                          Block scaled(box, SampleType::float64);
                          scaled.paste(in[0].converted(SampleType::float64));
                          for_each_row(box, [&](int y, int z) {
                              for (double& value : scaled.writable_row<double>(y, z)) value *= factor;
                          });
                          return scaled;
                      });
}

} // namespace voxflow::plugins::io
