#pragma once

#include <voxflow/geometry/triangles.hpp>

#include <optional>

namespace voxflow {

/// A tree of boxes over triangles, for distances, rays and winding numbers, in doubles. Safe from any thread.
class TriangleTree {
public:
    struct Hit {
        std::size_t triangle;
        Vec3 point;
        double distance;
    };

    /// The triangles must outlive the tree.
    explicit TriangleTree(const Triangles& triangles);

    /// The nearest point of the surface, if it is nearer than `limit`.
    std::optional<Hit> nearest(Vec3 point, double limit = std::numeric_limits<double>::infinity()) const;

    /// Where a ray of unit direction first meets a triangle other than `ignored`. It may slip through an edge.
    std::optional<Hit> first_hit(Vec3 origin, Vec3 direction, std::size_t ignored = SIZE_MAX) const;

    /// The generalised winding number (Jacobson et al., 2013). Boxes more than `accuracy` times their radius away count
    /// as one dipole (Barill et al., 2018).
    double winding_number(Vec3 point, double accuracy) const;

private:
    struct Node {
        Extent box = {};
        Vec3 centre = {}, area = {}; ///< of its triangles
        double weight = 0, radius = 0;
        std::uint32_t begin = 0, end = 0, second_child = 0; ///< zero in a leaf; the first child follows its parent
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
