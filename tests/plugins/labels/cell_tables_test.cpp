#include "labels/cell_tables.hpp"
#include "support/support.hpp"

#include <numeric>

namespace voxflow::test {
namespace {

using namespace plugins::labels;

TEST_CASE("the shares of directions on a cubic lattice are those that Ohser and Mücklich give") {
    const auto shares = direction_shares({Box::of_size(Index3::all(2))});
    CHECK(shares[0] / 2 == Approx(0.045778).epsilon(1e-6));
    CHECK(shares[3] / 2 == Approx(0.036981).epsilon(1e-6));
    CHECK(shares[12] / 2 == Approx(0.035196).epsilon(1e-6));
}

TEST_CASE("each direction's share is that of the random directions nearest to it") {
    Random random(3);
    for (const Affine& map : {Affine::scaled({1, 1, 40}), Affine{{{{0, 2, 0.5}, {1, 0.3, 0}, {0.4, 0, 0.7}}}, {}}}) {
        std::array<double, 13> hits{};
        constexpr int count = 50000;
        for (int drawn = 0; drawn < count;) {
            const Vec3 direction = random_vector(random);
            if (length(direction) > 1) continue;
            const auto nearness = [&](Index3 step) {
                return std::abs(dot(direction, normalized(map.to_world(to_vec3(step)))));
            };
            ++hits.at(
                std::size_t(std::ranges::max_element(neighbour_steps(), {}, nearness) - neighbour_steps().begin()));
            ++drawn;
        }
        const auto shares = direction_shares({Box::of_size(Index3::all(2)), map});
        for (std::size_t step = 0; step < shares.size(); ++step)
            CHECK(std::abs(shares[step] - hits[step] / count) < 0.006);
        CHECK(std::accumulate(shares.begin(), shares.end(), 0.0) == Approx(1).epsilon(1e-12));
    }
}

} // namespace
} // namespace voxflow::test
