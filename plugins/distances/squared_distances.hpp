#pragma once

#include "distances/metric.hpp"

#include <voxflow/storage/field.hpp>

#include <cstdint>
#include <optional>

namespace voxflow::plugins::distances {

struct DistanceOptions {
    /// The off voxels are measured, in place of the on voxels.
    bool of_off = false;
    /// The voxels just beyond the bounds count as the other phase, except along an axis that is one voxel long.
    bool border = false;
    /// Greater squared distances are given as this one, which saves time. The tiles may then be where it is reached.
    std::optional<std::int64_t> limit = {};
};

struct SquaredDistances {
    /// This has the squared distance of each measured voxel in the units of `metric`, and 0 elsewhere. It is stored, so
    /// any box is quick to read on any rank. Its type is the first of uint8, uint16, uint32 and uint64 that holds
    /// `greatest`, and it is sparse where nothing is measured.
    Volume volume;
    /// This holds the samples of `volume`. Without a limit, the tiles of its plan have no measured voxel.
    Field field;
    Metric metric;
    std::int64_t greatest = 0;
    /// This says that there is no voxel to measure to, and no limit. All samples are then 1, which stands for infinity.
    bool is_infinite = false;
};

/// Finds the exact distance from the centre of each on voxel to the nearest centre of an off voxel, with one pass along
/// each axis (Saito and Toriwaki, "New algorithms for Euclidean distance transformation of an n-dimensional digitized
/// picture with applications", 1994). A volume that is no mask counts as `as_mask` says. Throws for a sheared lattice.
/// It makes passes over fields, so call it from an operator's own code.
SquaredDistances squared_distances(const Volume& mask, const DistanceOptions& options = {});

/// Throws, with advice, if distances cannot be stored for so many voxels.
void require_storable(std::int64_t voxels);

/// Returns the distances in world units, times a factor, as float32.
Volume lengths_of(const SquaredDistances& squares, double factor = 1);

} // namespace voxflow::plugins::distances
