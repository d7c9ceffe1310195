#pragma once

#include "distances/parts/piece.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <tuple>

namespace voxflow::plugins::distances::parts {

struct Hill {
    Height height = 0;
    /// This counts through the bounds in z, y, x order. Of two hills of one height, the earlier is the greater.
    std::int64_t position = 0;

    /// Returns the hill that stands for all markers of a piece. Each has a pass to it, at the marker's own height.
    static constexpr Hill source() { return {UINT64_MAX, -1}; }
    bool is_source() const { return position < 0; }
};

/// Says that some path between the peaks of two hills is nowhere lower than `height`.
struct Pass {
    std::uint32_t a = 0, b = 0;
    Height height = 0;
};

struct HillGraph {
    std::vector<Hill> hills;
    std::vector<Pass> passes;

    auto fields() { return std::tie(hills, passes); }
};

/// Says that the best way from a hill to any hill that is kept can lead through `hill`, and reaches that over a pass of
/// this height. The height is 0 if there is no way.
struct Anchor {
    std::uint32_t hill = 0;
    Height pass = 0;
};

/// Returns the *level* of a hill, which is the highest pass over which a flood reaches it, from those of the hills that
/// are kept.
inline Height level_by(const Anchor& anchor, std::span<const Height> levels) {
    return anchor.pass == 0 ? 0 : std::min(anchor.pass, levels[anchor.hill]);
}

/// Tells whether a peak stands far enough above a pass to count. If so, it must hold for higher peaks and lower passes.
using StandsOut = std::function<bool(Height peak, Height pass)>;

struct ThinnedHills {
    /// This is a forest, in which the highest pass between any two hills is what it was. They keep their order.
    HillGraph kept;
    /// This has an entry for each hill that was given. One that is kept is its own anchor, at its own height.
    std::vector<Anchor> anchors;
};

/// Leaves out the hills that do not matter beyond a part of the landscape, by joining them in the order of falling
/// passes as Kruskal's algorithm does. It keeps the sources and the hills that `keep` names. With `stands_out` it also
/// keeps each peak that stands out above its highest pass to a greater one, or might not do so by way of the others
/// that are kept.
ThinnedHills thin_hills(HillGraph graph, std::vector<bool> keep, const StandsOut& stands_out);

} // namespace voxflow::plugins::distances::parts
