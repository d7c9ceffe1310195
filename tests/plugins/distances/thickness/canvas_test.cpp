#include "distances/thickness/canvas.hpp"

#include "distances/thickness/ball_groups.hpp"
#include "plugins/distances/by_definition.hpp"

namespace voxflow::test {
namespace {

using plugins::distances::Ball;

TEST_CASE("each voxel gets the largest ball that covers it, in each of the canvas's types") {
    Random random(10);
    for (int round = 0; round < 12; ++round) {
        CAPTURE(round);
        const Box box = random_box(random, {70, 24, 24});
        const Metric metric = Metric::of({box, uneven_map(round)});
        std::vector<Ball> balls;
        std::int64_t greatest = 1;
        for (int count = 0; count < 60; ++count) {
            const Index3 centre =
                box.min + Index3{between(random, -50, 120), between(random, -50, 70), between(random, -9, 30)};
            const auto square = 1 + std::int64_t(double(metric.weights.x) * 2500 * random.uniform());
            const Index3 reach{metric.steps_to(square, 0), metric.steps_to(square, 1), metric.steps_to(square, 2)};
            balls.push_back({square, centre, Box{centre, centre}.grown(reach - Index3::all(1))});
            greatest = std::max(greatest, square);
        }
        const Block expected = block_of(box, SampleType::float64, [&](Index3 voxel) {
            std::int64_t largest = 1;
            for (const Ball& ball : balls)
                if (metric.squared(voxel - ball.centre) < ball.square) largest = std::max(largest, ball.square);
            return double(largest);
        });
        const auto groups =
            from_bytes<plugins::distances::BallGroups>(to_bytes(plugins::distances::BallGroups(balls, box)));
        on_each_simd_path([&] {
            const Block found = painted(Block::filled(box, SampleType::uint8, 1), greatest, metric,
                                        [&](const auto& paint) { paint(groups.reaching(box)); });
            CHECK(same_samples(found.converted(SampleType::float64), expected));
        });
    }
}

} // namespace
} // namespace voxflow::test
