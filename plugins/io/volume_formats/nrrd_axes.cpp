#include "io/volume_formats/nrrd_axes.hpp"

#include "io/volume_formats/file_units.hpp"

#include <voxflow/core/error.hpp>

namespace voxflow::plugins::io {
namespace {

/// Lists axes by their numbers in the header.
using AxisNumbers = std::vector<unsigned>;

Vec3 space_vector(const double* components, unsigned dimension) {
    Vec3 vector;
    for (unsigned axis = 0; axis < std::min(dimension, 3U); ++axis) vector[int(axis)] = components[axis];
    return vector;
}

bool has_direction(const NrrdAxisInfo& axis) { return !std::isnan(axis.spaceDirection[0]); }
bool is_oriented(const Nrrd& nrrd) { return std::ranges::any_of(std::span(nrrd.axis, nrrd.dim), has_direction); }

bool may_be_space(const NrrdAxisInfo& axis) {
    return axis.kind == nrrdKindUnknown || axis.kind == nrrdKindDomain || axis.kind == nrrdKindSpace;
}

bool may_be_frames(const NrrdAxisInfo& axis) {
    return may_be_space(axis) || axis.kind == nrrdKindTime || axis.kind == nrrdKindList;
}

bool holds_vectors(const NrrdAxisInfo& axis) {
    constexpr std::array<int, 6> kinds{nrrdKindVector,  nrrdKindCovariantVector, nrrdKindNormal,
                                       nrrdKind3Vector, nrrdKind3Gradient,       nrrdKind3Normal};
    return axis.size == 3 && std::ranges::count(kinds, axis.kind) > 0;
}

/// A lattice knows only LPS and RAS, so LAS is turned into LPS.
bool is_las(const Nrrd& nrrd) {
    return nrrd.space == nrrdSpaceLeftAnteriorSuperior || nrrd.space == nrrdSpaceLeftAnteriorSuperiorTime;
}

/// Returns the axes that hold space, in order. There are at most three.
AxisNumbers spatial_axes(const Nrrd& nrrd) {
    const bool oriented = is_oriented(nrrd);
    AxisNumbers spatial;
    for (unsigned number = 0; number < nrrd.dim; ++number) {
        const NrrdAxisInfo& axis = nrrd.axis[number];
        const bool only_time = nrrd.spaceDim > 3 && space_vector(axis.spaceDirection, nrrd.spaceDim) == Vec3{};
        if (oriented ? has_direction(axis) && !only_time : may_be_space(axis)) spatial.push_back(number);
    }
    // Where more than three are left, an axis without a spacing gives way to a last one that has a spacing.
    const auto lacks_spacing = [&](unsigned number) { return std::isnan(nrrd.axis[number].spacing); };
    while (spatial.size() > 3) {
        const bool last_is_space = !lacks_spacing(spatial.back()) && std::ranges::any_of(spatial, lacks_spacing);
        spatial.erase(last_is_space ? std::ranges::find_if(spatial, lacks_spacing) : spatial.end() - 1);
    }
    return spatial;
}

/// Takes the axes that hold no space for frames, which are numbered in the order of the file. One of them may
/// hold the components of vectors.
void arrange_frames(const Nrrd& nrrd, const AxisNumbers& spatial, DenseLayout& layout) {
    const auto all_voxels = std::uint64_t(layout.lattice.bounds.count());
    std::uint64_t voxels_before = 1;
    for (unsigned number = 0; number < nrrd.dim; ++number) {
        const NrrdAxisInfo& axis = nrrd.axis[number];
        const bool is_space = std::ranges::count(spatial, number) > 0;
        if (is_space) voxels_before *= axis.size;
        if (is_space || axis.size == 1) continue;
        const bool has_components = holds_vectors(axis) && layout.component_step == 0;
        if (!(may_be_frames(axis) || has_components) || spatial.empty())
            throw Error("axis {} holds {} values for each voxel, but only single values and vectors of three "
                        "components can be read",
                        number, axis.size);
        if (has_components) layout.component_step = layout.frames;
        if (double(layout.frames) * double(axis.size) > 0x1p62) throw Error("there are more than 2^62 frames");
        layout.frames *= axis.size;
        if (voxels_before == all_voxels) continue;
        if (layout.sample_stride > 1 && layout.run != voxels_before)
            throw Error("axis {} is a second axis of frames among those of space; only one is supported", number);
        layout.sample_stride *= axis.size;
        layout.run = voxels_before;
    }
}

/// Returns the map in the file's own numbers.
Affine map_of(const Nrrd& nrrd, const AxisNumbers& spatial) {
    Affine map;
    for (int index = 0; index < int(spatial.size()); ++index) {
        const NrrdAxisInfo& axis = nrrd.axis[spatial[std::size_t(index)]];
        Vec3& step = map.axes[std::size_t(index)];
        if (has_direction(axis)) {
            step = space_vector(axis.spaceDirection, nrrd.spaceDim);
            continue;
        }
        const bool on_nodes = axis.center == nrrdCenterNode;
        const double spanned = (axis.max - axis.min) / (double(axis.size) - (on_nodes ? 1 : 0));
        step[index] = !std::isnan(axis.spacing) ? axis.spacing : std::isnormal(spanned) ? spanned : 1;
        if (!std::isnan(axis.min)) map.origin[index] = axis.min + (on_nodes ? 0 : step[index] / 2);
    }
    if (nrrd.spaceDim > 0 && !std::isnan(nrrd.spaceOrigin[0]))
        map.origin = space_vector(nrrd.spaceOrigin, nrrd.spaceDim);
    return map;
}

/// Multiplies each of the world's coordinates by its own factor.
void scale_world(Affine& map, Vec3 factors) {
    for (Vec3* vector : {map.axes.data(), &map.axes[1], &map.axes[2], &map.origin})
        // Adding zero turns a negative zero into a plain one.
        for (int part = 0; part < 3; ++part) (*vector)[part] = (*vector)[part] * factors[part] + 0.0;
}

/// Brings the map into one unit, and returns that. `space units` belong to the world's coordinates, and `units` to the
/// file's axes. Without space directions these are the same.
LengthUnit unify_units(const NrrdHeader& header, const AxisNumbers& spatial, Affine& map,
                       std::vector<std::string>& warnings) {
    const bool oriented = is_oriented(header.nrrd());
    std::vector<std::string> of_axes;
    for (const unsigned number : spatial)
        if (number < header.units().size()) of_axes.push_back(header.units()[number]);
    const bool by_axis = oriented ? header.space_units().empty() : !of_axes.empty();
    const CommonUnit common = common_unit(by_axis ? of_axes : header.space_units(), warnings);
    if (oriented && by_axis) {
        for (std::size_t axis = 0; axis < 3; ++axis) map.axes[axis] = map.axes[axis] * common.factors[int(axis)];
    } else {
        scale_world(map, common.factors);
    }
    return common.unit;
}

Lattice lattice_of(const Nrrd& nrrd, const AxisNumbers& spatial, Affine map) {
    Vec3 size = Vec3::all(1);
    for (std::size_t index = 0; index < spatial.size(); ++index)
        size[int(index)] = double(nrrd.axis[spatial[index]].size);
    if (spatial.size() == 2)
        map.axes[2] = nrrd.spaceDim > 2 ? normalized(cross(map.axes[0], map.axes[1])) : Vec3{0, 0, 1};
    const auto in = [&](int space, int with_time) { return nrrd.space == space || nrrd.space == with_time; };
    const bool las = is_las(nrrd);
    if (las) scale_world(map, {1, -1, 1});
    const bool lps = las || in(nrrdSpaceLeftPosteriorSuperior, nrrdSpaceLeftPosteriorSuperiorTime);
    const bool ras = in(nrrdSpaceRightAnteriorSuperior, nrrdSpaceRightAnteriorSuperiorTime);
    return {checked_bounds(size), map, lps ? Space::lps : ras ? Space::ras : Space::none};
}

/// Returns the directions of a vector's components in the lattice's world. Without a measurement frame, the components
/// lie along the axes of the file's space.
std::array<Vec3, 3> component_axes_of(const Nrrd& nrrd) {
    Affine frame;
    if (!std::isnan(nrrd.measurementFrame[0][0]))
        for (unsigned axis = 0; axis < std::min(nrrd.spaceDim, 3U); ++axis)
            frame.axes[axis] = space_vector(nrrd.measurementFrame[axis], nrrd.spaceDim);
    if (!std::ranges::all_of(frame.axes, is_finite))
        throw Error("the measurement frame must have a vector for each axis");
    if (is_las(nrrd)) scale_world(frame, {1, -1, 1});
    return frame.axes;
}

} // namespace

DenseHeader axes_of(const NrrdHeader& header) {
    const Nrrd& nrrd = header.nrrd();
    const AxisNumbers spatial = spatial_axes(nrrd);
    Affine map = map_of(nrrd, spatial);
    DenseHeader result;
    result.unit = unify_units(header, spatial, map, result.warnings);
    result.layout.lattice = lattice_of(nrrd, spatial, map);
    arrange_frames(nrrd, spatial, result.layout);
    if (result.layout.component_step > 0) result.component_axes = component_axes_of(nrrd);
    return result;
}

} // namespace voxflow::plugins::io
