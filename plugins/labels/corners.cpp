#include "labels/corners.hpp"

#include <voxflow/core/work.hpp>

#include <cstdint>

namespace voxflow::plugins::labels {
namespace {

/// Appends the corners of the hull of voxels that have one z, and are sorted by y and x.
void append_hull(std::span<const Index3> slice, std::vector<Index3>& hull) {
    if (slice.size() <= 2) {
        hull.insert(hull.end(), slice.begin(), slice.end());
        return;
    }
    const auto turns = [](Index3 a, Index3 b, Index3 c) {
        return std::int64_t{b.x - a.x} * (c.y - a.y) > std::int64_t{b.y - a.y} * (c.x - a.x);
    };
    const auto append_chain = [&](auto next, auto end) {
        for (const std::size_t first = hull.size(); next != end; ++next) {
            while (hull.size() >= first + 2 && !turns(hull.end()[-2], hull.back(), *next)) hull.pop_back();
            hull.push_back(*next);
        }
        hull.pop_back(); // The other chain starts there.
    };
    append_chain(slice.begin(), slice.end());
    append_chain(slice.rbegin(), slice.rend());
}

std::vector<Index3> hulls_of_slices(std::vector<Index3> voxels) {
    const auto place = [](Index3 voxel) { return std::tuple(voxel.z, voxel.y, voxel.x); };
    if (!std::ranges::is_sorted(voxels, {}, place)) std::ranges::sort(voxels, {}, place);
    std::vector<Index3> hulls;
    for (auto first = voxels.begin(); first != voxels.end();) {
        const auto end = std::find_if(first, voxels.end(), [&](Index3 voxel) { return voxel.z != first->z; });
        append_hull({first, end}, hulls);
        first = end;
    }
    return hulls;
}

class FurthestPair {
public:
    explicit FurthestPair(std::span<Vec3> points) {
        // Two steps to the furthest point mostly end near the answer, which spares most of the search.
        Vec3 end = points.front();
        for (int step = 0; step < 2; ++step) {
            const Vec3 start = end;
            for (const Vec3 point : points)
                if (consider(start, point)) end = point;
        }
        search(add_node(points), 0);
    }

    double distance() const { return std::sqrt(best_); }

private:
    static constexpr std::size_t leaf_points = 12;

    struct Node {
        std::span<Vec3> points;
        Extent extent = {};
        /// The second half follows the first. This is 0 until the node has been split.
        std::size_t first_half = 0;
    };

    bool consider(Vec3 one, Vec3 other) {
        const double squared = dot(one - other, one - other);
        if (squared <= best_) return false;
        best_ = squared;
        return true;
    }

    std::size_t add_node(std::span<Vec3> points) {
        Node node{points};
        for (const Vec3 point : points) node.extent.add(point);
        nodes_.push_back(node);
        return nodes_.size() - 1;
    }

    std::size_t first_half_of(std::size_t index) {
        const Node node = nodes_[index];
        if (node.first_half != 0) return node.first_half;
        check_cancelled();
        const Vec3 size = node.extent.max - node.extent.min;
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        const std::size_t half = node.points.size() / 2;
        std::nth_element(node.points.begin(), node.points.begin() + std::ptrdiff_t(half), node.points.end(),
                         [axis](Vec3 one, Vec3 other) { return one[axis] < other[axis]; });
        const std::size_t first = add_node(node.points.first(half));
        add_node(node.points.subspan(half));
        nodes_[index].first_half = first;
        return first;
    }

    void search(std::size_t one, std::size_t other) {
        if (nodes_[one].points.size() < nodes_[other].points.size()) std::swap(one, other);
        const Node &larger = nodes_[one], &smaller = nodes_[other];
        const Vec3 reach = highest(larger.extent.max - smaller.extent.min, smaller.extent.max - larger.extent.min);
        if (dot(reach, reach) <= best_) return;
        if (larger.points.size() <= leaf_points) {
            for (const Vec3 start : larger.points)
                for (const Vec3 end : smaller.points) consider(start, end);
            return;
        }
        const std::size_t half = first_half_of(one);
        if (one == other) search(half, half + 1);
        search(half, one == other ? half : other);
        search(half + 1, one == other ? half + 1 : other);
    }

    std::vector<Node> nodes_;
    double best_ = 0; ///< This is the square of the distance.
};

} // namespace

void Corners::add(const Corners& other) {
    voxels_.insert(voxels_.end(), other.voxels_.begin(), other.voxels_.end());
    thin_out();
}

void Corners::thin_out() {
    if (voxels_.size() < 2 * thinned_count_) return;
    // Three turns of the axes bring each of them to z, and all of them back.
    for (int turn = 0; turn < 3; ++turn) {
        voxels_ = hulls_of_slices(std::move(voxels_));
        for (Index3& voxel : voxels_) voxel = {voxel.y, voxel.z, voxel.x};
    }
    thinned_count_ = std::max(thinned_count_, voxels_.size());
}

double greatest_distance(std::vector<Vec3> points) { return points.size() < 2 ? 0 : FurthestPair(points).distance(); }

} // namespace voxflow::plugins::labels
