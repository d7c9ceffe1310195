#pragma once

#include <voxflow/core/vector.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace voxflow::plugins::distances::parts {

struct NumberedPoint {
    Vec3 position;
    std::uint32_t number = 0;
};

/// Holds points in a k-d tree that is split at medians. Of points at one position, it keeps the one with the least
/// number.
class PointTree {
public:
    /// The points must be finite.
    explicit PointTree(std::vector<NumberedPoint> points);

    /// Returns the distance from a place to the nearest point, which is infinite if there is none.
    double distance_from(Vec3 place) const;
    /// Returns the points that are at most `radius` from a place, in no particular order.
    std::vector<NumberedPoint> within(double radius, Vec3 place) const;

private:
    void build(std::size_t node, std::span<NumberedPoint> points);
    template <class Visit>
    void search(std::size_t node, std::span<const NumberedPoint> points, Vec3 place, const double& squared_radius,
                const Visit& visit) const;

    std::vector<NumberedPoint> points_;
    /// Node 0 has all points. Node n gives the first half of its points to node 2n + 1, and the rest to the next.
    std::vector<Extent> extents_;
};

} // namespace voxflow::plugins::distances::parts
