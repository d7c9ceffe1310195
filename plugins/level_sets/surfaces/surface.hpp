#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::level_sets {

/// Holds the surface of an sdf, to measure distances to it on any lattice and however far away. The surface is known by
/// the vertices of `adaptive_mesh`, each of which stands for a small patch round it. So it is shut half a voxel beyond
/// the bounds, and that of an image is an outline in the image's plane. Several threads may use one surface at once.
class Surface {
public:
    struct Patch {
        Vec3 centre, normal;
    };

    /// Reads the whole volume. Only the signs of its values and the places where they change matter.
    explicit Surface(const Volume& sdf);

    const std::vector<Patch>& patches() const { return patches_; }
    /// Returns a box of the sdf's voxels that holds the surface.
    const Box& voxels() const { return voxels_; }

    /// Tells whether the centre of some patch is within `reach` of a place.
    bool is_near(Vec3 place, double reach) const;
    /// Returns the distance from a place to the surface, which is infinite if there is none.
    double distance(Vec3 place) const;
    /// Returns that distance for each voxel of a box of a few hundred, with x fastest. It is infinite where `is_near`
    /// would not hold. A voxel gets the same value in whichever box it is.
    std::vector<double> distances(const Affine& map, const Box& box, double reach) const;

private:
    class BoxSearch;
    /// This is a node of a k-d tree. Its first child follows it, and `second_child` is zero if it has none.
    struct Node {
        Extent extent;
        std::uint32_t begin = 0, end = 0, second_child = 0;
    };

    void build(std::uint32_t begin, std::uint32_t end);
    template <class Visit>
    void search(std::uint32_t index, Vec3 place, double& squared_reach, const Visit& visit) const;
    const Patch* nearest(Vec3 place, double reach) const;
    double distance_to(const Patch& patch, Vec3 place) const;

    double patch_radius_;
    std::vector<Patch> patches_;
    std::vector<Node> nodes_;
    Box voxels_;
};

/// Holds the centres of all voxels of a box.
struct BoundingBall {
    Vec3 centre;
    double radius = 0;

    BoundingBall(const Affine& map, const Box& box);
};

} // namespace voxflow::plugins::level_sets
