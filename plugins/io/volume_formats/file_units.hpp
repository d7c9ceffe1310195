#pragma once

#include <voxflow/volume/volume.hpp>

#include <string>
#include <vector>

/// These functions read the units of length that headers name, and convert a volume for a format that knows few.
namespace voxflow::plugins::io {

struct CommonUnit {
    LengthUnit unit = LengthUnit::none;
    /// These turn the numbers of each axis into that unit.
    Vec3 factors = Vec3::all(1);
};

/// Takes the names of the units of up to three axes, and returns the first that is known. It adds a warning if another
/// name is not known, unless all names only say that there is no unit, as "pixel" does.
CommonUnit common_unit(std::span<const std::string> names, std::vector<std::string>& warnings);

/// Returns the volume as it is if it has no unit or one of `named`. Otherwise it converts the lattice, and the
/// distances of an sdf, to the nearer of micrometres and millimetres that `named` has. It must have millimetres.
Volume in_one_of(const Volume& volume, std::initializer_list<LengthUnit> named);

/// Multiplies the values of an sdf, and its band, by a factor.
Volume scaled_distances(const Volume& volume, double factor);

} // namespace voxflow::plugins::io
