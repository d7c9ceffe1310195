#pragma once

#include <voxflow/storage/store.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::volume {

using Point = Vector3<float>;

/// The points at which the surface of an sdf or a mask crosses the edges of its lattice. It is shut half a voxel
/// beyond the bounds. Positions are in the *frame*: the lattice's map, turned so that its axes lie along x, y and z as
/// far as they are square to each other, which keeps boxes tight.
class SurfacePoints {
public:
    /// Points that are near each other.
    struct Cluster {
        Extent extent;
        Vec3 member;
        std::uint32_t brick = 0, begin = 0, end = 0;
    };

    /// Reads the whole volume.
    explicit SurfacePoints(const Volume& volume);

    const Affine& frame() const { return frame_; }
    /// Of a box's voxel centres.
    Extent extent_of(const Box& box) const;
    /// How many voxels along each axis a length can span.
    Vec3 voxels_along(double length) const;

    /// The voxels at the ends of the crossed edges.
    const Box& voxels() const { return voxels_; }
    /// Of an sdf's samples.
    const ValueRange& values() const { return values_; }

    /// Whether `test` holds for each cluster that is within `reach` of a box. Stops at the first for which it does not.
    bool all_near(const Box& box, double reach, const std::function<bool(const Cluster&)>& test) const;
    /// Appends the cluster's points, less `origin`.
    void append(const Cluster& cluster, Vec3 origin, std::vector<Point>& points) const;

    struct Part {
        std::vector<Point> points; ///< from the brick's first voxel
        std::vector<Cluster> clusters;
        Box voxels;
        ValueRange values;

        auto fields() { return std::tie(points, clusters, voxels, values); }
    };

private:
    Affine frame_;
    BrickPlan plan_;
    Store<Part> parts_;
    std::vector<std::vector<Cluster>> clusters_; ///< for each brick
    Box voxels_;
    ValueRange values_;
};

/// The least distance between two extents.
inline double gap_between(const Extent& a, const Extent& b) {
    return length(highest(highest(a.min - b.max, b.min - a.max), {}));
}

} // namespace voxflow::plugins::volume
