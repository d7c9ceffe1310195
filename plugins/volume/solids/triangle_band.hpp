#pragma once

#include "volume/solids/scan.hpp"

#include <voxflow/volume/block.hpp>

namespace voxflow::plugins::volume {

/// The squared distances, in voxels, from the centres of a box to the nearest of some triangles.
class SquaredDistances {
public:
    static constexpr std::size_t widest_vector = 8; ///< of floats; a row has room for one past its end

    /// No distance is greater than `band`.
    SquaredDistances(const Box& box, double band);

    /// The result at a voxel does not depend on the box or on the order of the triangles.
    void add(const Triangle& triangle);

    /// Shortens the distances in a block of float32, which has their signs, to these times `voxel_size`.
    /// An inside voxel stays below zero.
    void apply_to(Block& distances, double voxel_size) const;

    struct Rows {
        Box box;
        double band;
        std::size_t stride;         ///< a row has room for one more vector
        std::vector<float> squares; ///< row after row
        std::vector<char> touched;  ///< for each row

        std::size_t number(int y, int z) const { return std::size_t((z - box.min.z) * box.size().y + y - box.min.y); }
    };

private:
    Rows rows_;
};

/// The voxels that are near a triangle's bounding box.
Box voxels_near(const Triangle& triangle, double band);

/// False only if no voxel of the box is within `band` of the triangle.
bool may_be_near(const Triangle& triangle, const Box& box, double band);

} // namespace voxflow::plugins::volume
