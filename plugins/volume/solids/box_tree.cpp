#include "volume/solids/box_tree.hpp"

#include "volume/solids/boxes.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::volume {

BoxTree::BoxTree(std::vector<Item> items) {
    nodes_.reserve(2 * items.size());
    if (!items.empty()) add_node(items.begin(), items.end());
}

void BoxTree::add_node(std::vector<Item>::iterator begin, std::vector<Item>::iterator end) {
    const std::size_t index = nodes_.size();
    nodes_.push_back({*begin, index + 1});
    if (end - begin == 1) return;
    if (end - begin > 4096) check_cancelled();
    Extent centres;
    std::for_each(begin, end, [&](const Item& item) { centres.add(centre_of(item.box)); });
    const int axis = longest_axis(centres.max - centres.min);
    // A cut in the middle of space seldom runs through a part, as one at the median would. Each such cut halves a side,
    // so the depth is bounded by the bits of three indices, and by those of the count where all centres coincide.
    auto second = std::partition(begin, end, [axis, middle = centres.center()[axis]](const Item& item) {
        return centre_of(item.box)[axis] < middle;
    });
    if (second == begin) second += (end - begin) / 2;
    add_node(begin, second);
    const std::size_t second_child = nodes_.size();
    add_node(second, end);
    nodes_[index] = {{nodes_[index + 1].item.box | nodes_[second_child].item.box}, nodes_.size()};
}

} // namespace voxflow::plugins::volume
