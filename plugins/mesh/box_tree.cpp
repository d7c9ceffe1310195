#include "mesh/box_tree.hpp"

#include <voxflow/geometry/triangulation.hpp>

#include <numeric>

namespace voxflow::plugins::mesh {

BoxTree::BoxTree(std::span<const Extent> boxes) {
    std::vector<std::size_t> numbers(boxes.size());
    std::iota(numbers.begin(), numbers.end(), std::size_t{0});
    if (!numbers.empty()) build(boxes, numbers);
}

std::optional<std::size_t> BoxTree::last_holder(const Extent& box, std::size_t limit) const {
    std::optional<std::size_t> best;
    if (!nodes_.empty()) search(0, box, limit, best);
    return best;
}

/// Adds a node, and halves its boxes by that one of their six coordinates which varies most.
void BoxTree::build(std::span<const Extent> boxes, std::span<std::size_t> numbers) {
    Node node;
    Extent lows, highs;
    for (const std::size_t number : numbers) {
        lows.add(boxes[number].min);
        highs.add(boxes[number].max);
        node.first = std::min(node.first, number);
        node.last = std::max(node.last, number);
    }
    node.box = {lows.min, highs.max};
    const std::size_t index = nodes_.size(), half = numbers.size() / 2;
    nodes_.push_back(node);
    if (half == 0) return;

    const Vec3 low_spread = lows.max - lows.min, high_spread = highs.max - highs.min;
    const int axis = main_axis(highest(low_spread, high_spread));
    const Vec3 Extent::*corner = low_spread[axis] > high_spread[axis] ? &Extent::min : &Extent::max;
    std::ranges::nth_element(numbers, numbers.begin() + std::ptrdiff_t(half), {},
                             [&](std::size_t number) { return std::pair((boxes[number].*corner)[axis], number); });
    build(boxes, numbers.first(half));
    nodes_[index].second_child = nodes_.size();
    build(boxes, numbers.subspan(half));
}

void BoxTree::search(std::size_t index, const Extent& box, std::size_t limit, std::optional<std::size_t>& best) const {
    const Node& node = nodes_[index];
    if (node.first >= limit || (best && node.last <= *best) || !holds(node.box, box)) return;
    if (node.second_child == 0) {
        best = node.first;
        return;
    }
    const bool first_is_later = nodes_[index + 1].last > nodes_[node.second_child].last;
    search(first_is_later ? index + 1 : node.second_child, box, limit, best);
    search(first_is_later ? node.second_child : index + 1, box, limit, best);
}

} // namespace voxflow::plugins::mesh
