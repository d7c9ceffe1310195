#include "hdf5/placement.hpp"

#include "hdf5/attributes.hpp"

namespace voxflow::plugins::hdf5 {
namespace {

std::optional<Placement> own_placement(hid_t dataset) {
    const std::vector<double> steps = numbers_in(dataset, "voxflow_steps"),
                              origin = numbers_in(dataset, "voxflow_origin");
    if (steps.empty() && origin.empty()) return std::nullopt;
    if (steps.size() != 9 || origin.size() != 3) throw Error("voxflow_steps must have 9 numbers, and voxflow_origin 3");
    Placement placement;
    for (std::size_t axis = 0; axis < 3; ++axis)
        placement.map.axes[axis] = {steps[3 * axis], steps[3 * axis + 1], steps[3 * axis + 2]};
    placement.map.origin = {origin[0], origin[1], origin[2]};
    const std::string space = text_in(dataset, "voxflow_space"), unit = text_in(dataset, "voxflow_unit");
    placement.space = space == "lps" ? Space::lps : space == "ras" ? Space::ras : Space::none;
    if (!unit.empty()) placement.unit = checked_length_unit(unit);
    return placement;
}

/// Fiji and ilastik list the sizes in the order of the dataset's axes.
std::optional<Placement> placement_by_element_size(hid_t dataset) {
    const std::vector<double> sizes = numbers_in(dataset, "element_size_um");
    if (sizes.size() < 2) return std::nullopt;
    Vec3 spacing = Vec3::all(1);
    for (std::size_t axis = 0; axis < std::min<std::size_t>(sizes.size(), 3); ++axis)
        spacing[int(axis)] = sizes[sizes.size() - 1 - axis];
    if (!is_finite(spacing) || std::min({spacing.x, spacing.y, spacing.z}) <= 0)
        return Placement{.warnings = {"element_size_um is not above zero, so voxels are 1 wide; set \"spacing\""}};
    return Placement{Affine::scaled(spacing), Space::none, LengthUnit::um};
}

/// These are the positions along one axis of a NeXus group.
struct Ruler {
    double first = 0, step = 1;
    LengthUnit unit = LengthUnit::none;
    bool is_even = true;
};

/// Returns nothing unless the field has a length for each of `count` voxels, or for each of their borders.
std::optional<Ruler> ruler_in(hid_t group, const std::string& name, hsize_t count) {
    const hid_t id = H5Dopen2(group, name.c_str(), H5P_DEFAULT);
    if (id < 0) return std::nullopt;
    const Handle field(id);
    const std::vector<hsize_t> shape = shape_of(field);
    const std::string unit_name = text_in(field, "units");
    const std::optional<LengthUnit> unit = length_unit_named(unit_name);
    if (shape.size() != 1 || count == 0 || count > Lattice::max_size || (shape[0] != count && shape[0] != count + 1) ||
        (!unit && !unit_name.empty()))
        return std::nullopt;
    std::vector<double> positions(shape[0]);
    if (H5Dread(field, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, positions.data()) < 0) return std::nullopt;
    Ruler ruler{.first = positions.front(), .unit = unit.value_or(LengthUnit::none)};
    if (positions.size() > 1) ruler.step = (positions.back() - positions.front()) / double(positions.size() - 1);
    for (std::size_t index = 0; index < positions.size(); ++index)
        ruler.is_even = ruler.is_even && std::abs(ruler.first + ruler.step * double(index) - positions[index]) <
                                             0.05 * std::abs(ruler.step);
    if (positions.size() > count) ruler.first += ruler.step / 2;
    return ruler;
}

/// Older NeXus files have the names on the dataset, and in one text such as "z:y:x".
std::vector<std::string> nexus_axis_names(hid_t group, hid_t dataset) {
    std::vector<std::string> texts = texts_in(group, "axes"), names;
    if (texts.empty()) texts = texts_in(dataset, "axes");
    if (texts.size() != 1) return texts;
    constexpr std::string_view separators = ":,[] ";
    const std::string& text = texts.front();
    for (std::size_t start = text.find_first_not_of(separators); start != std::string::npos;) {
        const std::size_t end = text.find_first_of(separators, start);
        names.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return names;
}

Placement placement_by_nexus_axes(hid_t file, const std::string& path, hid_t dataset) {
    const Handle group = group_above(file, path);
    if (text_in(group, "NX_class") != "NXdata") return {};
    const std::vector<std::string> names = nexus_axis_names(group, dataset);
    const std::vector<hsize_t> shape = shape_of(dataset);
    if (std::ranges::count(names, ".") == std::ssize(names)) return {};
    if (names.size() != shape.size())
        return {.warnings = {fmt::format(R"(it has {} axes, but "axes" names {}, so voxels are 1 wide; set "spacing")",
                                         shape.size(), names.size())}};
    Placement placement;
    for (std::size_t axis = 0; axis < std::min<std::size_t>(shape.size(), 3); ++axis) {
        const std::string& name = names[shape.size() - 1 - axis];
        const std::optional<Ruler> ruler = ruler_in(group, name, shape[shape.size() - 1 - axis]);
        if (!ruler || !ruler->is_even) {
            const std::string fault = ruler ? fmt::format("the positions in \"{}\" are not evenly spaced", name)
                                            : fmt::format("the axis \"{}\" has no positions in a unit of length", name);
            placement.warnings.push_back(
                fmt::format("{}, so voxels are 1 wide along {}; set \"spacing\"", fault, "xyz"[axis]));
            continue;
        }
        if (placement.unit == LengthUnit::none) placement.unit = ruler->unit;
        const double factor = conversion_factor(ruler->unit, placement.unit);
        placement.map.axes[axis][int(axis)] = ruler->step * factor;
        placement.map.origin[int(axis)] = ruler->first * factor;
    }
    return placement;
}

} // namespace

Placement read_placement(hid_t file, const std::string& path, hid_t dataset) {
    if (auto placement = own_placement(dataset)) return *placement;
    if (auto placement = placement_by_element_size(dataset)) return *placement;
    return placement_by_nexus_axes(file, path, dataset);
}

void write_placement(hid_t dataset, const Volume& volume) {
    constexpr std::array<hsize_t, 1> three{3};
    const Lattice& lattice = volume.lattice();
    const auto& [x, y, z] = lattice.map.axes;
    const Vec3 origin = lattice.map.to_world(to_vec3(lattice.bounds.min));
    set_numbers(dataset, "voxflow_steps", std::array<hsize_t, 2>{3, 3},
                std::array{x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z});
    set_numbers(dataset, "voxflow_origin", three, std::array{origin.x, origin.y, origin.z});
    if (lattice.space != Space::none) set_text(dataset, "voxflow_space", lattice.space == Space::lps ? "lps" : "ras");
    if (volume.unit() == LengthUnit::none) return;
    set_text(dataset, "voxflow_unit", name_of(volume.unit()));
    const double factor = conversion_factor(volume.unit(), LengthUnit::um);
    set_numbers(dataset, "element_size_um", three,
                std::array{length(z) * factor, length(y) * factor, length(x) * factor});
}

} // namespace voxflow::plugins::hdf5
