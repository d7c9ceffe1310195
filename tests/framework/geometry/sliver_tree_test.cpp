#include "geometry/sliver_tree.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("a search among a fan and slivers that cross it offers a few triangles, however many there are") {
    constexpr std::uint32_t count = 20000;
    const auto on_rim = [](double step) {
        const auto [cosine, sine] = cosine_and_sine(360 * step / count);
        return Vec2{cosine, sine};
    };
    std::vector<geometry::Sliver> slivers;
    for (std::uint32_t step = 0; step < count; ++step) {
        const double x = double(step) / count - 1;
        slivers.emplace_back(geometry::FlatTriangle{Vec2{}, on_rim(step), on_rim(step + 1)}, step);
        slivers.emplace_back(geometry::FlatTriangle{Vec2{x, -1}, {x + 1.0 / count, -1}, {x + 1, 1}}, count + step);
    }
    std::vector<std::uint32_t> tree;
    geometry::append_sliver_tree(slivers, tree);
    for (std::uint32_t step = 0; step < count; step += 97) {
        const double radius = step % 2 == 0 ? 0.01 : 0.9;
        const Vec2 point{radius * on_rim(step + 0.5).x, radius * on_rim(step + 0.5).y};
        std::vector<std::uint32_t> offered;
        geometry::for_each_leaf_at(tree.data(), point, [&](std::span<const std::uint32_t> leaf) {
            offered.insert(offered.end(), leaf.begin(), leaf.end());
        });
        CHECK(std::ranges::count(offered, step) == 1);
        CHECK(offered.size() <= 24);
    }
}

} // namespace
} // namespace voxflow::test
