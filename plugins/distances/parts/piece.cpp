#include "distances/parts/piece.hpp"

#include <voxflow/core/error.hpp>

namespace voxflow::plugins::distances::parts {

Places::Places(const Box& piece) : box_(piece) {
    const Box padded = piece.grown(1);
    if (padded.count() > Run::max_places) throw Error("a piece of {} voxels is too large to flood", piece.count());
    strides_ = {1, padded.size().x, padded.size().x * padded.size().y};
}

void close_sides(const Places& places, Block& heights) {
    with_writable_heights(heights, [&](auto* samples) {
        for (int side = 0; side < side_count; ++side)
            places.for_each_at(side, [samples, out = places.step(side)](Place place) { samples[place + out] = 0; });
    });
}

Neighbours::Neighbours(const BrickPlan& plan) : beyond_(plan.size(), {none, none, none, none, none, none}) {
    for (std::size_t piece = 0; piece < plan.size(); ++piece)
        for (int side = 0; is_low(side) && !plan[piece].tile; ++side) {
            Index3 beyond = plan[piece].box.min;
            --beyond[axis_of(side)];
            for (const Brick& other : plan.overlapping({beyond, beyond})) {
                if (other.tile) continue;
                beyond_[piece][std::size_t(side)] = std::uint32_t(other.index);
                beyond_[other.index][std::size_t(opposite(side))] = std::uint32_t(piece);
            }
        }
}

} // namespace voxflow::plugins::distances::parts
