#pragma once

#include <voxflow/core/vector.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace voxflow::plugins::mesh {

inline bool holds(const Extent& outer, const Extent& inner) {
    return lowest(outer.min, inner.min) == outer.min && highest(outer.max, inner.max) == outer.max;
}

/// Finds the boxes that hold a box, in about log n steps each, whether the boxes are nested or lie side by side.
class BoxTree {
public:
    explicit BoxTree(std::span<const Extent> boxes = {});

    /// Returns the highest number below `limit` of a box that holds this one.
    std::optional<std::size_t> last_holder(const Extent& box, std::size_t limit) const;

private:
    /// A node covers the boxes with some of the numbers from `first` to `last`. Its first child follows it.
    struct Node {
        Extent box = {};
        std::size_t first = SIZE_MAX, last = 0, second_child = 0;
    };

    void build(std::span<const Extent> boxes, std::span<std::size_t> numbers);
    void search(std::size_t index, const Extent& box, std::size_t limit, std::optional<std::size_t>& best) const;

    std::vector<Node> nodes_;
};

} // namespace voxflow::plugins::mesh
