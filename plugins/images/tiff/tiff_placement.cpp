#include "images/tiff/tiff_placement.hpp"

namespace voxflow::plugins::images {
namespace {

/// This is the size of a voxel along one axis.
struct Step {
    double length = 1;
    /// This is empty if nothing names a unit.
    std::string unit = {};
    bool is_given = false;
};

/// Returns the pixel size with the fewest digits that agrees with a resolution, which libtiff gives only as a float.
double pixel_size(float resolution, double unit) {
    for (int digits = 1; digits <= std::numeric_limits<float>::digits10; ++digits) {
        const double size = number_in(fmt::format("{:.{}g}", unit / resolution, digits)).value_or(0);
        if (std::abs(unit / size / resolution - 1) <= std::numeric_limits<float>::epsilon()) return size;
    }
    return unit / resolution;
}

LengthUnit unit_of_resolution(std::uint16_t code) {
    constexpr std::uint16_t millimetre = 4, micrometre = 5;
    switch (code) {
    case RESUNIT_INCH: return LengthUnit::inch;
    case RESUNIT_CENTIMETER: return LengthUnit::cm;
    case millimetre: return LengthUnit::mm;
    case micrometre: return LengthUnit::um;
    default: return LengthUnit::none;
    }
}

float resolution_along(const TiffPage& page, std::size_t axis) {
    return axis < 2 && std::isfinite(page.resolution[axis]) ? page.resolution[axis] : 0;
}

/// ImageJ counts the resolution in the unit of its description, and other programs that write such a description count
/// it in TIFF's. Since many of them leave TIFF's unit at inches, those count only where the description has none.
Step imagej_step(const TiffDescription& description, const TiffPage& page, std::size_t axis) {
    const LengthUnit tagged = unit_of_resolution(page.resolution_unit.value_or(RESUNIT_NONE));
    Step step{.unit = description.units[axis]};
    double scale = 1;
    if (step.unit.empty() && tagged != LengthUnit::none && resolution_along(page, 0) > 0) {
        step.unit = "mm";
        scale = conversion_factor(tagged, LengthUnit::mm);
    } else if (axis < 2 && tagged != LengthUnit::inch) {
        scale = conversion_factor(tagged, length_unit_named(description.units[0]).value_or(LengthUnit::none));
    }
    if (const double given = description.spacing[axis].value_or(0); given > 0) return {given * scale, step.unit, true};
    if (const float resolution = resolution_along(page, axis); resolution > 0)
        return {pixel_size(resolution, scale), step.unit, true};
    return step;
}

/// Warns where the two units of the resolution differ, and ImageJ itself would settle that the other way. It follows
/// TIFF's unit only where the description says "um".
void check_imagej_unit(const TiffDescription& description, const TiffPage& page, std::vector<std::string>& warnings) {
    const LengthUnit tagged = unit_of_resolution(page.resolution_unit.value_or(RESUNIT_NONE));
    const LengthUnit named = length_unit_named(description.units[0]).value_or(LengthUnit::none);
    if (tagged == LengthUnit::inch || conversion_factor(tagged, named) == 1 || description.units[0] == "um") return;
    warnings.push_back(fmt::format("its resolution is read as pixels per {}, as TIFF's tag says, but ImageJ takes it "
                                   "for pixels per {}; if that is right, set \"spacing\"",
                                   name_of(tagged), name_of(named)));
}

Step step_along(const TiffDescription& description, const TiffPage& page, std::size_t axis) {
    if (description.dialect == TiffDescription::Dialect::imagej) return imagej_step(description, page, axis);
    if (const double given = description.spacing[axis].value_or(0); given > 0)
        return {given, description.units[axis], true};
    const LengthUnit tagged = unit_of_resolution(page.resolution_unit.value_or(RESUNIT_INCH));
    if (const float resolution = resolution_along(page, axis); resolution > 0 && tagged != LengthUnit::none)
        return {pixel_size(resolution, conversion_factor(tagged, LengthUnit::mm)), "mm", true};
    return {};
}

/// Returns whether programs write this where they know of no unit.
bool means_no_unit(std::string_view unit) {
    constexpr std::array names{"", "unit", "units", "pixel", "pixels", "px", "reference frame"};
    return std::ranges::find(names, unit) != names.end();
}

/// Returns the lengths in the first unit that is named, and gives that to the slices.
Vec3 in_one_unit(const std::array<Step, 3>& steps, StoredSlices& slices) {
    Vec3 lengths;
    std::string common;
    for (int axis = 0; axis < 3; ++axis) {
        const Step& step = steps[std::size_t(axis)];
        lengths[axis] = step.length;
        if (common.empty()) common = step.unit;
        if (step.unit.empty() || step.unit == common) continue;
        const auto from = length_unit_named(step.unit), to = length_unit_named(common);
        if (from && to) lengths[axis] *= conversion_factor(*from, *to);
        else
            slices.warnings.push_back(
                fmt::format("its {} spacing is in \"{:.20}\", which cannot be turned into \"{:.20}\"; set \"spacing\"",
                            "xyz"[axis], step.unit, common));
    }
    slices.unit = length_unit_named(common).value_or(LengthUnit::none);
    if (slices.unit == LengthUnit::none && !means_no_unit(common))
        slices.warnings.push_back(fmt::format("its unit \"{:.20}\" is no known length; set \"unit\"", common));
    return lengths;
}

void apply_orientation(const TiffPage& page, StoredSlices& slices) {
    Affine& map = slices.lattice.map;
    const auto flip = [&](std::size_t axis, std::uint32_t size) {
        map.origin += map.axes[axis] * (size - 1.0);
        map.axes[axis] = Vec3{} - map.axes[axis];
    };
    if (page.orientation == ORIENTATION_TOPRIGHT || page.orientation == ORIENTATION_BOTRIGHT) flip(0, page.width);
    if (page.orientation == ORIENTATION_BOTLEFT || page.orientation == ORIENTATION_BOTRIGHT) flip(1, page.height);
    if (page.orientation > ORIENTATION_BOTLEFT)
        slices.warnings.push_back(fmt::format("orientation {} is ignored, and rows run along x", page.orientation));
}

} // namespace

void place_slices(const TiffDescription& description, const TiffPage& page, StoredSlices& slices) {
    const std::array steps{step_along(description, page, 0), step_along(description, page, 1),
                           step_along(description, page, 2)};
    if (steps[0].is_given != steps[1].is_given)
        slices.warnings.push_back(
            fmt::format("it gives the size of a pixel only along {}; set \"spacing\"", steps[0].is_given ? 'x' : 'y'));
    else if (!steps[0].is_given && steps[2].is_given && description.dialect == TiffDescription::Dialect::ome)
        slices.warnings.emplace_back("it gives no size of a pixel, so that is 1; set \"spacing\"");
    if (steps[0].is_given && description.dialect == TiffDescription::Dialect::imagej)
        check_imagej_unit(description, page, slices.warnings);
    slices.gives_slice_distance = steps[2].is_given;
    slices.lattice.map = Affine::scaled(in_one_unit(steps, slices));
    slices.lattice.map.origin = Vec3{} - slices.lattice.map.to_world(description.zero);
    apply_orientation(page, slices);
}

} // namespace voxflow::plugins::images
