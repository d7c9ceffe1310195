#pragma once

#include <voxflow/volume/box.hpp>

#include <vector>

namespace voxflow::plugins::volume {

/// Both members are in voxels, and the centre is in index space.
struct Ball {
    Vec3 centre;
    double radius = 0;
};

/// Finds the balls that are near a box of voxels. It is a k-d tree that is split at medians.
class BallTree {
public:
    explicit BallTree(std::vector<Ball> balls);

    /// Tells whether some ball may come within `distance` of a voxel of the box.
    bool has_near(const Box& box, double distance) const;
    /// Returns all balls that may do so.
    std::vector<Ball> near(const Box& box, double distance) const;
    /// Tells whether all voxels of the box lie in one ball, further than `depth` from its surface.
    bool buries(const Box& box, double depth) const;

private:
    /// The children of node n are 2n + 1 and 2n + 2.
    struct Node {
        std::size_t begin = 0, end = 0;
        Extent centres = {};
        double greatest_radius = 0;
    };

    void split(std::size_t number);
    /// Tells whether `test` holds for any ball that `may_hold` lets through. `may_hold` gets an extent of centres and a
    /// radius, and must accept them if it accepts any ball within those.
    template <class MayHold, class Test>
    bool any_of(std::size_t number, const MayHold& may_hold, const Test& test) const;

    std::vector<Ball> balls_;
    std::vector<Node> nodes_;
};

} // namespace voxflow::plugins::volume
