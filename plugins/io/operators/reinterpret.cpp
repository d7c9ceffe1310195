#include "io/operators/reinterpret.hpp"

#include "io/volume_formats/file_units.hpp"
#include "io/volume_formats/spaces.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::io {
namespace {

/// Returns other samples of the same voxels with the description of a volume, as far as that still holds for them.
Volume described_like(const Volume& samples, const Volume& source) {
    VolumeDescription description = source.description();
    description.is_as_stored = false;
    if (samples.kind() != source.kind()) description.grid_class.reset();
    // A mask is active where it is on, and an sdf without a band gets its active voxels along with one.
    const bool lacks_states =
        samples.kind() == Kind::mask || (samples.kind() == Kind::sdf && !(samples.background() > 0));
    if (lacks_states) description.active.reset();
    if (samples.type() != source.type()) description.half_floats = false;
    return samples.described(std::move(description));
}

} // namespace

Volume placed(const Volume& volume, Space wanted, const std::optional<Vec3>& spacing,
              const std::optional<Vec3>& origin) {
    Affine map = volume.lattice().map;
    const Space space = volume.lattice().space == Space::none ? Space::none : wanted;
    if (space != volume.lattice().space) map = in_other_space(map);
    for (std::size_t axis = 0; spacing && axis < 3; ++axis)
        map.axes[axis] = normalized(map.axes[axis]) * (*spacing)[int(axis)];
    map.origin = origin.value_or(map.origin);
    return (space == volume.lattice().space ? volume : with_vectors_in_other_space(volume)).placed(map, space);
}

Volume rescaled_distances(const Volume& volume, const Affine& before) {
    const auto ratio = [&](std::size_t axis) {
        return length(volume.lattice().map.axes[axis]) / length(before.axes[axis]);
    };
    if (std::abs(ratio(1) / ratio(0) - 1) + std::abs(ratio(2) / ratio(0) - 1) > 1e-6)
        throw Error("the spacing of an sdf can only be changed alike on all axes");
    return ratio(0) == 1 ? volume : described_like(scaled_distances(volume, ratio(0)), volume);
}

ChosenUnit chosen_unit(const Volume& stored, std::optional<LengthUnit> unit, const std::optional<Vec3>& spacing) {
    const LengthUnit own = stored.unit();
    if (own == LengthUnit::none || unit == own || unit == LengthUnit::none) return {unit.value_or(own)};
    if (unit && spacing) return {*unit};
    const double width = length(stored.lattice().map.axes[0]);
    if (unit)
        return {*unit,
                fmt::format("its voxels are {0:g} {1} wide, and \"unit\" makes that {0:g} {2}, since it converts "
                            "no number; give \"spacing\" with it",
                            width, name_of(own), name_of(*unit))};
    if (!spacing || std::abs(spacing->x / width - 1) < 0.01) return {own};
    return {own, fmt::format("its voxels are {0:g} {1} wide, so a \"spacing\" of {2:g} is taken to be in {1} too; give "
                             "\"unit\" with it",
                             width, name_of(own), spacing->x)};
}

Volume as_kind(const Volume& volume, Kind kind) {
    if (kind == volume.kind()) return volume;
    if (volume.kind() == Kind::vector)
        throw Error("the file holds vectors, which cannot be of kind {}; leave \"kind\" out, and make a scalar with "
                    "calculate, such as a_x",
                    name_of(kind));
    if (kind == Kind::mask) return described_like(as_mask(volume), volume);
    const bool real = volume.type() == SampleType::float32 || volume.type() == SampleType::float64;
    if (kind == Kind::labels && real)
        throw Error("labels are whole numbers, but the file holds {}", name_of(volume.type()));
    const SampleType type = kind == Kind::sdf && !real         ? SampleType::float32
                            : volume.type() == SampleType::bit ? SampleType::uint8
                                                               : volume.type();
    const Volume samples = map_bricks(
        {volume}, {.kind = kind, .type = type, .background = volume.background(), .position_independent = true},
        [](const Box&, std::span<const Block> in) { return in[0]; });
    return described_like(samples, volume);
}

} // namespace voxflow::plugins::io
