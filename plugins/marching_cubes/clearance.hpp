#pragma once

#include "marching_cubes/patch.hpp"

#include <voxflow/volume/lattice.hpp>

namespace voxflow::plugins::marching_cubes {

/// The clearance is the least share of its edge that lies between a vertex and a sample. Without it, all vertices round
/// a sample that equals the level would coincide, and a reader that welds by position would pinch the surface there.
///
/// Any two vertices are at least a clearance apart along some index axis. The clearance is more than the index can
/// change along that axis while each world coordinate rounds to the same float32, so they stay apart in a file.
class Clearance {
public:
    /// No vertex moves by more than this share of its edge.
    static constexpr double most = 1.0 / 32;

    explicit Clearance(const Lattice& lattice);

    /// Moves the vertices that are too near to a sample away from it, along their edges.
    void enforce(Patch& patch) const;

private:
    /// Returns the clearance along an axis that float32 needs in the cells round a place in the world.
    double needed_round(Vec3 place, int axis) const;
    double of_edge(Index3 start, int axis) const;

    Affine map_;
    /// For each index axis, this says how much the index changes with each world coordinate, without the sign.
    std::array<Vec3, 3> rates_;
    /// The cells round a sample reach this far from it in each world coordinate.
    Vec3 reach_;
    /// This much holds everywhere. It is enough for the mesh wherever it is moved to near the origin.
    Vec3 least_;
    /// No clearance on the lattice is wider than this.
    double widest_ = 0;
};

} // namespace voxflow::plugins::marching_cubes
