#pragma once

#include "volume/solids/triangle.hpp"

#include <span>
#include <vector>

namespace voxflow::plugins::volume {

/// Remembers where the last few long, thin faces proved bare. A finely divided cylinder has hundreds of those side by
/// side in each voxel, and the probes of one serve its neighbours.
class ProbedSlivers {
public:
    /// Takes note of a face's bare parts, if the face is long and thin. Its longest side must come first.
    void remember(const Triangle& face, Vec3 normal, std::span<const Triangle> bare_parts);

    /// If a face lies right beside one of those, adds the parts of it that lie beside bare ones, and returns true.
    bool add_like_neighbour(const Triangle& face, Vec3 normal, std::vector<Triangle>& skin) const;

private:
    struct Sliver {
        /// The sliver runs from `start` along a unit vector for `size` voxels.
        Vec3 start, along, normal;
        double size = 0;
        /// It is bare between each of these pairs of distances along it.
        std::vector<std::pair<double, double>> bare = {};

        double distance_along(Vec3 point) const { return dot(point - start, along); }
        bool is_beside(Vec3 point) const;
    };

    std::vector<Sliver> slivers_;
};

} // namespace voxflow::plugins::volume
