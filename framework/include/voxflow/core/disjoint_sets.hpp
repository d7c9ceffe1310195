#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

namespace voxflow {

/// Implements union-find with path halving. A set's root is its lowest member, whatever the order of the joins.
template <class Index>
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count) {
        std::iota(parents_.begin(), parents_.end(), Index{0});
    }

    [[gnu::always_inline]] Index root(Index member) {
        Index* const parents = parents_.data();
        while (parents[member] != parents[parents[member]]) {
            const Index grandparent = parents[parents[member]];
            parents[member] = grandparent;
            member = grandparent;
        }
        return parents[member];
    }

    [[gnu::always_inline]] void join(Index a, Index b) {
        a = root(a);
        b = root(b);
        parents_[a < b ? b : a] = a < b ? a : b;
    }

    struct Numbering {
        std::vector<Index> set_of; ///< This has the number of each member's set.
        Index count = 0;
    };

    /// Numbers the sets from zero, in the order of their lowest members.
    Numbering numbered() && {
        Index count = 0;
        for (std::size_t member = 0; member < parents_.size(); ++member) {
            const Index parent = parents_[member];
            parents_[member] = count;
            // A root reads the number that was just written, which spares a branch.
            parents_[member] = parents_[parent];
            count += parent == member ? 1 : 0;
        }
        return {std::move(parents_), count};
    }

private:
    std::vector<Index> parents_;
};

} // namespace voxflow
