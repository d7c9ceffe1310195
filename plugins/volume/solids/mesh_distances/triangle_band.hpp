#pragma once

#include "volume/solids/triangle.hpp"

#include <voxflow/volume/sparse_block.hpp>

#include <vector>

namespace voxflow::plugins::volume {

/// Holds the squared distance, in voxels, from each voxel of a box to the nearest of the triangles that were added.
class SquaredDistances {
public:
    /// A SIMD vector has at most this many floats. Each row has room for one vector past its end.
    static constexpr std::size_t widest_vector = 8;
    /// The band is widened by this many voxels wherever it decides what to skip. That is more than the rounding of
    /// floats, so no row is cut too short.
    static constexpr double slack = 0.05;

    /// All distances start at `band`, which is in voxels, and none is ever greater.
    SquaredDistances(const Box& box, double band);

    /// Adds a triangle. The result at a voxel does not depend on the box or on the order of the triangles.
    void add(const Triangle& triangle);

    /// Writes the distances that are within the band, times `voxel_size`, to a block of float32 that is not whole. Each
    /// takes the sign that the block has there already, and an inside voxel stays below zero.
    void apply_to(SparseBlock& distances, double voxel_size) const;
    /// Writes the same distances less `radius`, which is in voxels, and with their own signs. They are cut off at
    /// `limit`, which is in world units.
    void write_layer_to(SparseBlock& distances, double radius, double voxel_size, float limit) const;

    /// This is the state that the SIMD kernels work on.
    struct Rows {
        /// The rows hold all voxels of the leaves that overlap the wanted box.
        Box box;
        double band;
        /// The rows start this many entries apart in `squares`.
        std::size_t stride;
        std::vector<float> squares;

        std::size_t number(int y, int z) const { return std::size_t((z - box.min.z) * box.size().y + y - box.min.y); }
    };

private:
    Box wanted_;
    Rows rows_;
};

/// Returns a box that holds all voxels within `band` of a triangle's bounding box.
Box voxels_near(const Triangle& triangle, double band);

/// Returns false only if no voxel of the box is within `band` of the triangle.
bool may_be_near(const Triangle& triangle, const Box& box, double band);

} // namespace voxflow::plugins::volume
