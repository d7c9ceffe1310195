#pragma once

#include <voxflow/volume/volume.hpp>

/// These functions apply what the user of `read_volume` says of a file, in place of what the file says. The
/// volume keeps its description, as far as that still holds.
namespace voxflow::plugins::io {

/// Moves an anatomical volume to the wanted space, and then gives it the spacing and the origin, where they are given.
Volume placed(const Volume& volume, Space wanted, const std::optional<Vec3>& spacing,
              const std::optional<Vec3>& origin);

/// Scales the values of an sdf, which are lengths, as its spacing has been scaled since it had the map `before`.
/// Throws if the axes were not scaled alike.
Volume rescaled_distances(const Volume& volume, const Affine& before);

struct ChosenUnit {
    LengthUnit unit;
    /// This is empty unless the user may have meant another unit. It lacks the file's name.
    std::string warning = {};
};

/// Settles the unit of a volume from that of its file, and the unit and the spacing that the user gives. A spacing that
/// keeps the width of a voxel is in the file's unit beyond doubt.
ChosenUnit chosen_unit(const Volume& stored, std::optional<LengthUnit> unit, const std::optional<Vec3>& spacing);

/// Returns the samples with another meaning, in a type that suits it. Throws for labels that are no whole numbers,
/// and for vectors.
Volume as_kind(const Volume& volume, Kind kind);

} // namespace voxflow::plugins::io
