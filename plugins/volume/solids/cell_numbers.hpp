#pragma once

#include <voxflow/core/random.hpp>
#include <voxflow/core/vector.hpp>

#include <unordered_map>

namespace voxflow::plugins::volume {

/// Numbers the cells of a tiling from 0, in the order in which they are first added.
class CellNumbers {
public:
    std::size_t add(Index3 cell) {
        // Triangles that follow one another are mostly in the same cell.
        if (numbers_.empty() || cell != latest_.first) latest_ = *numbers_.try_emplace(cell, numbers_.size()).first;
        return latest_.second;
    }

private:
    struct Hash {
        std::size_t operator()(Index3 cell) const {
            return scrambled(std::uint64_t(cell.x) + (std::uint64_t(cell.y) << 21) + (std::uint64_t(cell.z) << 42));
        }
    };

    std::unordered_map<Index3, std::size_t, Hash> numbers_;
    std::pair<Index3, std::size_t> latest_;
};

} // namespace voxflow::plugins::volume
