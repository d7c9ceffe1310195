#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/volume/brick_plan.hpp>

#include <bit>
#include <numeric>
#include <tuple>

namespace voxflow {
namespace {

[[noreturn]] void refuse(const Box& bounds) {
    throw Error("a volume of {} x {} x {} voxels takes more than the limit of {} bricks", bounds.size().x,
                bounds.size().y, bounds.size().z, BrickPlan::max_bricks);
}

/// Returns the share of the bounds that comes before a brick's middle, if its layer and its row are cut as it is. Plans
/// that cut one volume differently then give a rank much the same voxels.
double place_of(const Box& brick, const Box& bounds) {
    double place = 0.5;
    for (int axis = 0; axis < 3; ++axis)
        place = (brick.min[axis] - bounds.min[axis] + place * brick.size()[axis]) / bounds.size()[axis];
    return place;
}

/// Returns the number in (low, high] with the most trailing zeros. Cuts there follow the nodes of an OpenVDB tree.
int roundest(int low, int high) {
    if (low < 0 && high >= 0) return 0;
    return high & -int(std::bit_floor(unsigned(low ^ high)));
}

} // namespace

/// This is a k-d tree, in which each node without children is a brick.
struct BrickPlan::Tree {
    struct Node {
        Box box;
        /// This is zero in a brick. The first child follows its parent.
        std::uint32_t second_child = 0;
        std::uint32_t brick = 0;
    };

    std::vector<Node> nodes;
    std::vector<Brick> bricks;

    /// The cells of `tiling` are counted from `origin`.
    Tree(const Box& bounds, const Tiling& tiling, Index3 origin, const std::function<bool(const Box&)>& is_tile) {
        if (bounds.empty()) return;
        if (!is_tile && std::size_t(tiling.cells_of({bounds.min - origin, bounds.max - origin}).count()) > max_bricks)
            refuse(bounds);
        split(bounds, tiling, origin, is_tile);
        std::ranges::sort(bricks, {}, [](const Brick& b) { return std::tuple(b.box.min.z, b.box.min.y, b.box.min.x); });
        double place = 0;
        for (std::size_t index = 0; index < bricks.size(); ++index) {
            Brick& brick = bricks[index];
            // Until here, a brick's index has been that of its node.
            nodes[brick.index].brick = std::uint32_t(index);
            brick.index = index;
            if (!brick.tile) place = std::max(place, place_of(brick.box, bounds));
            brick.place = place;
        }
    }

    void split(const Box& box, const Tiling& tiling, Index3 origin, const std::function<bool(const Box&)>& is_tile) {
        const std::size_t node = nodes.size();
        nodes.push_back({box});
        const Box cells = tiling.cells_of({box.min - origin, box.max - origin});
        const bool tile = is_tile && is_tile(box);
        if (tile || cells.count() == 1) {
            if (bricks.size() == max_bricks) refuse(nodes.front().box);
            bricks.push_back({node, box, tile});
            return;
        }
        check_cancelled();
        const auto length = [&](int axis) { return cells.size()[axis] > 1 ? box.size()[axis] : 0; };
        const int axis = std::max({2, 1, 0}, [&](int a, int b) { return length(a) < length(b); });
        const auto [first, second] =
            box.cut(axis, origin[axis] + roundest(cells.min[axis], cells.max[axis]) * tiling.shape[axis]);
        split(first, tiling, origin, is_tile);
        nodes[node].second_child = std::uint32_t(nodes.size());
        split(second, tiling, origin, is_tile);
    }

    bool all_overlapping(std::size_t index, const Box& box, const std::function<bool(const Brick&)>& test) const {
        const Node& node = nodes[index];
        if ((node.box & box).empty()) return true;
        if (node.second_child == 0) return test(bricks[node.brick]);
        return all_overlapping(index + 1, box, test) && all_overlapping(node.second_child, box, test);
    }
};

BrickPlan::BrickPlan(const Box& bounds, Index3 shape, const std::function<bool(const Box&)>& is_tile)
    : tree_(std::make_shared<Tree>(bounds, Tiling{shape}, Index3{}, is_tile)) {}

BrickPlan BrickPlan::in_file_order(const Box& bounds, std::int64_t voxels) {
    Index3 shape;
    for (int axis = 0; axis < 3; ++axis) {
        const int size = std::max(bounds.size()[axis], 1);
        shape[axis] = int(std::clamp<std::int64_t>(voxels, 1, size));
        voxels /= size;
    }
    return BrickPlan(std::make_shared<Tree>(bounds, Tiling{shape}, bounds.min, nullptr));
}

std::size_t BrickPlan::size() const { return tree_->bricks.size(); }
const Brick& BrickPlan::operator[](std::size_t index) const { return tree_->bricks.at(index); }

bool BrickPlan::all_overlapping(const Box& box, const std::function<bool(const Brick&)>& test) const {
    return tree_->nodes.empty() || tree_->all_overlapping(0, box, test);
}

std::vector<Brick> BrickPlan::overlapping(const Box& box) const {
    std::vector<Brick> found;
    all_overlapping(box, [&](const Brick& brick) {
        found.push_back(brick);
        return true;
    });
    return found;
}

} // namespace voxflow
