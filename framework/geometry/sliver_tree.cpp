#include "geometry/sliver_tree.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::geometry {
namespace {

constexpr std::size_t slivers_per_leaf = 4;
/// A cut in the middle of space parts families of slivers best. Below this depth the median keeps the tree shallow.
constexpr int deepest_middle_cut = 40;

double squared_distance(Vec2 a, Vec2 b) { return (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y); }

/// Returns one of the four coordinates of a sliver's two ends. Slivers that agree in all four lie side by side.
double end_coordinate(const Sliver& sliver, std::size_t which) {
    const Vec2 end = sliver.corners[which / 2];
    return which % 2 == 0 ? end.x : end.y;
}

/// Names the coordinate of their ends in which some slivers differ most, and the two that lie outermost in it.
struct Spread {
    std::size_t coordinate = 0;
    const Sliver *first = nullptr, *last = nullptr;

    double width() const { return end_coordinate(*last, coordinate) - end_coordinate(*first, coordinate); }
    double middle() const { return end_coordinate(*first, coordinate) + width() / 2; }
};

Spread widest_spread(std::span<const Sliver> slivers) {
    Spread widest;
    for (std::size_t which = 0; which < 4; ++which) {
        const auto [first, last] =
            std::ranges::minmax_element(slivers, {}, [which](const Sliver& one) { return end_coordinate(one, which); });
        const Spread spread{which, &*first, &*last};
        if (which == 0 || spread.width() > widest.width()) widest = spread;
    }
    return widest;
}

/// Returns the direction of that one of a sliver's two long sides which faces away from another sliver.
Vec2 outer_direction(const Sliver& sliver, const Sliver& other) {
    auto [from, to, tip] = sliver.corners;
    const auto& [a, b, c] = other.corners;
    const Vec2 centre{(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3};
    if (orientation(from, to, tip) * orientation(from, to, centre) < 0) {
        if (squared_distance(from, tip) > squared_distance(to, tip)) to = tip;
        else from = tip;
    }
    const Vec2 along{to.x - from.x, to.y - from.y};
    const double size = std::hypot(along.x, along.y);
    return {along.x / size, along.y / size};
}

/// Returns the narrowest strip with this unit normal that holds the slivers, widened by far more than rounding needs.
Strip strip_round(std::span<const Sliver> slivers, Vec2 normal) {
    Strip strip{normal, std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()};
    double largest = 0;
    for (const Sliver& sliver : slivers)
        for (const Vec2 corner : sliver.corners) {
            strip.low = std::min(strip.low, strip.height_of(corner));
            strip.high = std::max(strip.high, strip.height_of(corner));
            largest = std::max(largest, std::abs(corner.x) + std::abs(corner.y));
        }
    return {normal, strip.low - 1e-14 * largest, strip.high + 1e-14 * largest};
}

/// Puts the slivers of a node's first subtree in front, and returns how many they are.
std::size_t part_in_two(std::span<Sliver> slivers, const Spread& spread, int depth) {
    const auto key = [which = spread.coordinate](const Sliver& sliver) { return end_coordinate(sliver, which); };
    if (depth < deepest_middle_cut) {
        const double middle = spread.middle();
        const auto rest =
            std::partition(slivers.begin(), slivers.end(), [&](const Sliver& sliver) { return key(sliver) < middle; });
        if (rest != slivers.begin() && rest != slivers.end()) return std::size_t(rest - slivers.begin());
    }
    std::ranges::nth_element(slivers, slivers.begin() + std::ptrdiff_t(slivers.size() / 2), {}, key);
    return slivers.size() / 2;
}

void append_subtree(std::span<Sliver> slivers, int depth, std::vector<std::uint32_t>& words) {
    if (slivers.size() > 10000) check_cancelled();
    // Strips along the two outermost slivers fit a fan as tightly as they fit parallel ones. The third cuts the ends.
    const Spread spread = widest_spread(slivers);
    const Vec2 first = outer_direction(*spread.first, *spread.last),
               last = outer_direction(*spread.last, *spread.first);
    SliverNode node{{strip_round(slivers, {-first.y, first.x}), strip_round(slivers, {-last.y, last.x}),
                     strip_round(slivers, first)},
                    0,
                    0};
    const std::size_t start = words.size();
    words.resize(start + words_of_node);
    if (slivers.size() <= slivers_per_leaf || spread.width() == 0) {
        node.triangle_count = slivers.size();
        for (const Sliver& sliver : slivers) words.push_back(sliver.triangle);
    } else {
        const std::size_t count = part_in_two(slivers, spread, depth);
        append_subtree(slivers.first(count), depth + 1, words);
        append_subtree(slivers.subspan(count), depth + 1, words);
    }
    node.words = words.size() - start;
    std::memcpy(&words[start], &node, sizeof node);
}

} // namespace

Sliver::Sliver(const FlatTriangle& flat, std::uint32_t number) : corners(flat), triangle(number) {
    const auto side = [&](std::size_t from) { return squared_distance(flat[from], flat[(from + 1) % 3]); };
    const auto longest = std::max({0U, 1U, 2U}, [&](auto a, auto b) { return side(a) < side(b); });
    std::rotate(corners.begin(), corners.begin() + longest, corners.end());
    if (corners[1] < corners[0]) std::swap(corners[0], corners[1]);
}

bool Sliver::is_thin() const {
    const auto& [a, b, c] = corners;
    return squared_distance(a, b) > 16 * std::abs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));
}

void append_sliver_tree(std::span<Sliver> slivers, std::vector<std::uint32_t>& words) {
    append_subtree(slivers, 0, words);
}

} // namespace voxflow::geometry
