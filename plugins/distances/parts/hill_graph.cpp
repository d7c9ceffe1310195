#include "distances/parts/hill_graph.hpp"

#include <voxflow/core/work.hpp>

#include <algorithm>
#include <numeric>

namespace voxflow::plugins::distances::parts {
namespace {

/// Sorts by falling height, a byte at a time. Bytes in which all heights agree cost nothing.
void sort_passes(std::vector<Pass>& passes) {
    Height differing = 0;
    for (const Pass& pass : passes) differing |= pass.height ^ passes.front().height;
    std::vector<Pass> sorted(passes.size());
    for (int shift = 0; shift < 64; shift += 8) {
        if (std::uint8_t(differing >> shift) == 0) continue;
        check_cancelled();
        const auto digit_of = [shift](const Pass& pass) { return std::uint8_t(~pass.height >> shift); };
        std::array<std::size_t, 256> starts{};
        for (const Pass& pass : passes) ++starts[digit_of(pass)];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
        for (const Pass& pass : passes) sorted[starts[digit_of(pass)]++] = pass;
        passes.swap(sorted);
    }
}

bool is_greater(const Hill& a, const Hill& b) {
    return a.height != b.height ? a.height > b.height : a.position < b.position;
}

/// Follows the links to the hill that stands for a group, and halves that path. `DisjointSets` would not let us choose
/// that hill.
std::uint32_t top_of(std::uint32_t hill, std::vector<std::uint32_t>& links) {
    while (links[hill] != hill) {
        links[hill] = links[links[hill]];
        hill = links[hill];
    }
    return hill;
}

} // namespace

ThinnedHills thin_hills(HillGraph graph, std::vector<bool> keep, const StandsOut& stands_out) {
    const std::vector<Hill>& hills = graph.hills;
    const auto count = std::uint32_t(hills.size());
    for (std::uint32_t hill = 0; hill < count; ++hill)
        if (hills[hill].is_source()) keep[hill] = true;
    sort_passes(graph.passes);

    // The top of a group is kept if any of its hills is. With `stands_out`, it is also the greatest of them.
    ThinnedHills result{.kept = {}, .anchors = std::vector<Anchor>(count)};
    std::vector<std::uint32_t> links(count), left_out;
    std::iota(links.begin(), links.end(), 0);
    for (std::size_t index = 0; index < graph.passes.size(); ++index) {
        if (index % 0x10000 == 0) check_cancelled();
        const Pass& pass = graph.passes[index];
        std::uint32_t top = top_of(pass.a, links), other = top_of(pass.b, links);
        if (top == other) continue;
        if (stands_out ? is_greater(hills[other], hills[top]) : !keep[top]) std::swap(top, other);
        links[other] = top;
        if (keep[other] || (stands_out && stands_out(hills[other].height, pass.height))) {
            keep[top] = keep[other] = true;
            result.kept.passes.push_back({top, other, pass.height});
        } else {
            result.anchors[other] = {top, pass.height};
            left_out.push_back(other);
        }
    }

    for (std::uint32_t hill = 0; hill < count; ++hill) {
        if (!keep[hill] && !(stands_out && links[hill] == hill)) continue;
        result.anchors[hill] = {std::uint32_t(result.kept.hills.size()), hills[hill].height};
        result.kept.hills.push_back(hills[hill]);
    }
    // What a hill was joined to was left out later, if at all, so going backwards finds its anchor ready.
    for (auto hill = left_out.rbegin(); hill != left_out.rend(); ++hill) {
        Anchor& anchor = result.anchors[*hill];
        const Anchor further = result.anchors[anchor.hill];
        anchor = {further.hill, std::min(anchor.pass, further.pass)};
    }
    for (Pass& pass : result.kept.passes)
        pass = {result.anchors[pass.a].hill, result.anchors[pass.b].hill, pass.height};
    return result;
}

} // namespace voxflow::plugins::distances::parts
