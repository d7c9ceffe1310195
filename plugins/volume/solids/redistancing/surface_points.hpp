#pragma once

#include "volume/solids/box_tree.hpp"
#include "volume/solids/point.hpp"

#include <voxflow/storage/store.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::volume {

/// Finds and holds the points at which the surface of an sdf or a mask crosses the edges of its lattice. The surface is
/// shut half a voxel beyond the bounds, except along an axis that is one voxel long.
///
/// The points serve the voxels of a *target* map, which need not be the volume's own. Boxes are of those voxels, and
/// positions are in the *frame*. That is the target map, turned so that its axes lie along x, y and z as far as they
/// are square to each other. Distances are the same as in the world, but the extent of a box stays tight.
class SurfacePoints {
public:
    /// A cluster is a set of points that are near each other, so that a search can pass over them together.
    struct Cluster {
        Extent extent;
        /// This is one of the points.
        Vec3 member;
        /// The points are those of this brick from `begin` up to `end`.
        std::uint32_t brick = 0, begin = 0, end = 0;
    };

    /// Reads the whole volume.
    SurfacePoints(const Volume& volume, const Affine& target);

    const Affine& frame() const { return frame_; }
    /// Returns the extent of a box's voxel centres in the frame.
    Extent extent_of(const Box& box) const;
    /// Returns how many voxels along each axis a length can span.
    Vec3 voxels_along(double length) const;

    /// Returns a box that holds the ends of the crossed edges.
    Box voxels() const;
    /// Returns the range of the samples, if the volume is an sdf.
    const ValueRange& values() const { return values_; }

    /// Tells whether `test` holds for each cluster that is within `reach` of a box. It stops at the first that fails.
    bool all_near(const Box& box, double reach, const std::function<bool(const Cluster&)>& test) const;
    /// Appends the points of a cluster, counted from `origin`.
    void append(const Cluster& cluster, Vec3 origin, std::vector<Point>& points) const;

    /// Holds what was found in one brick.
    struct BrickPoints {
        /// The points count from the brick's first voxel.
        std::vector<Point> points;
        std::vector<Cluster> clusters;
        /// These voxels of the volume are at the ends of the crossed edges.
        Box voxels;
        ValueRange values;

        auto fields() { return std::tie(points, clusters, voxels, values); }
    };

private:
    /// Returns a box of the volume's own voxels that holds all within `reach` of a box.
    Box own_voxels_near(const Box& box, double reach) const;

    Affine frame_;
    /// This maps the volume's own indices to the frame.
    Affine own_frame_;
    Box own_bounds_;
    BrickPlan plan_;
    Store<BrickPoints> brick_points_;
    /// The clusters of each brick stay in memory, while the store may spill their points.
    std::vector<std::vector<Cluster>> clusters_;
    /// Each brick that has points has an item, with its index and the ends of its crossed edges.
    BoxTree crossed_;
    Box voxels_;
    ValueRange values_;
};

} // namespace voxflow::plugins::volume
