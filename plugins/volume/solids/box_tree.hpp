#pragma once

#include <voxflow/volume/box.hpp>

#include <vector>

namespace voxflow::plugins::volume {

/// Finds which of many boxes overlap another. The time for that does not depend on how large the boxes are, nor on how
/// far apart.
class BoxTree {
public:
    struct Item {
        Box box;
        /// The tree only hands this number back.
        std::size_t number = 0;
    };

    BoxTree() = default;
    /// No box may be empty.
    explicit BoxTree(std::vector<Item> items);

    /// Tells whether `test(item)` holds for each item that overlaps a box. It stops at the first that fails.
    template <class Test>
    bool all_overlapping(const Box& box, const Test& test) const {
        for (std::size_t index = 0; index < nodes_.size();) {
            const Node& node = nodes_[index];
            if ((node.item.box & box).empty()) {
                index = node.end;
                continue;
            }
            ++index;
            if (node.end == index && !test(node.item)) return false;
        }
        return true;
    }

    template <class Visit>
    void for_each_overlapping(const Box& box, const Visit& visit) const {
        all_overlapping(box, [&](const Item& item) {
            visit(item);
            return true;
        });
    }

    bool overlaps(const Box& box) const {
        return !all_overlapping(box, [](const Item&) { return false; });
    }

private:
    /// The descendants of a node follow it, up to before `end`. A node without any is an item, and any other has the
    /// box that holds its descendants.
    struct Node {
        Item item;
        std::size_t end = 0;
    };

    void add_node(std::vector<Item>::iterator begin, std::vector<Item>::iterator end);

    std::vector<Node> nodes_;
};

} // namespace voxflow::plugins::volume
