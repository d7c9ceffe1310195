#pragma once

#include <voxflow/geometry/triangles.hpp>

#include <optional>

namespace voxflow {

/// Holds triangles in a tree of boxes, to find distances, the hits of rays and winding numbers. It computes in doubles.
/// Several threads may use one tree at once.
class TriangleTree {
public:
    struct Hit {
        std::size_t triangle;
        Vec3 point;
        double distance;
    };

    /// The triangles must outlive the tree.
    explicit TriangleTree(const Triangles& triangles);

    /// Returns the nearest point of the surface, if it is nearer than `limit`.
    std::optional<Hit> nearest(Vec3 point, double limit = std::numeric_limits<double>::infinity()) const;

    /// Returns where a ray first meets a triangle other than `ignored`. The direction must have length one. The test is
    /// not exact, so the ray may slip through an edge.
    std::optional<Hit> first_hit(Vec3 origin, Vec3 direction, std::size_t ignored = SIZE_MAX) const;

    /// Returns the generalised winding number (Jacobson et al., 2013). A box that is more than `accuracy` times its
    /// radius away counts as one dipole (Barill et al., 2018).
    double winding_number(Vec3 point, double accuracy) const;

private:
    struct Node {
        Extent box = {};
        /// These are the centroid of the node's triangles and the sum of their area vectors.
        Vec3 centre = {}, area = {};
        /// The weight is the triangles' total area. The box lies within the radius of the centre.
        double weight = 0, radius = 0;
        /// The node's triangles are those of `order_` from `begin` to before `end`. Its first child follows it in
        /// `nodes_`. `second_child` is zero in a leaf of the triangle tree.
        std::uint32_t begin = 0, end = 0, second_child = 0;
    };
    struct Item {
        Vec3 centre;
        std::uint32_t triangle;
    };

    void build(std::span<Item> items, std::uint32_t begin);
    template <class Gap, class Test>
    std::optional<Hit> search(double limit, Gap gap, Test test) const;

    const Triangles& triangles_;
    std::vector<Node> nodes_;
    std::vector<std::uint32_t> order_;
};

} // namespace voxflow
