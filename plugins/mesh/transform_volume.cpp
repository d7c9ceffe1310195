#include "mesh/transform_volume.hpp"

#include "mesh/edits.hpp"

#include <voxflow/core/datum.hpp>
#include <voxflow/core/error.hpp>
#include <voxflow/storage/several_readers.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/formula.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::plugins::mesh {
namespace {

/// Multiplies the distances of an sdf, and its band, by a factor.
Volume with_scaled_distances(const Volume& sdf, double factor) {
    const FormulaOptions options{.kind = Kind::sdf, .constants = {{"factor", factor}}};
    VolumeDescription description = sdf.description();
    // Half floats end at 65504, and lose digits below 6e-5.
    description.half_floats = false;
    return from_formula("a * factor", sdf.lattice(), {sdf}, options).described(std::move(description));
}

/// Tells whether a grid's metadata say that its vectors have no direction in space, as colours have none.
bool is_invariant(const Volume& vectors) {
    return std::ranges::any_of(vectors.description().metadata, [](const MetadataEntry& entry) {
        return entry.name == "vector_type" && entry.bytes == "invariant";
    });
}

} // namespace

Volume transformed(const Volume& volume, Vec3 scale, Vec3 rotate, Vec3 translate) {
    const Affine move = placement(scale, rotate, translate);
    if (move == Affine{}) return volume;
    const Vec3 size = highest(scale, -scale);
    if (std::min({size.x, size.y, size.z}) == 0)
        throw Error("a \"scale\" of {} would flatten the voxels; to keep one slice, use crop", Datum(scale).text());
    if (volume.kind() == Kind::sdf && size != Vec3::all(size.x))
        throw Error("an sdf takes only an even \"scale\", since {} would leave no true distances; scale its mesh "
                    "instead, or make a scalar of it with calculate, scale that, and use to_sdf",
                    Datum(scale).text());

    Volume samples = volume;
    if (volume.kind() == Kind::sdf && size.x != 1) samples = with_scaled_distances(volume, size.x);
    if (volume.kind() == Kind::vector && !is_invariant(volume))
        samples = turned_vectors(rotate == Vec3{} ? volume : for_several_readers(volume),
                                 placement({scale.x / size.x, scale.y / size.y, scale.z / size.z}, rotate, {}).axes);

    const Affine& own = volume.lattice().map;
    const Affine steps{move.axes, {}};
    const Affine map{{steps.to_world(own.axes[0]), steps.to_world(own.axes[1]), steps.to_world(own.axes[2])},
                     move.to_world(own.origin)};
    const Volume placed = samples.placed(map, volume.lattice().space);
    VolumeDescription description = placed.description();
    description.is_as_stored = false;
    return placed.described(std::move(description));
}

} // namespace voxflow::plugins::mesh
