#include "distances/inflow.hpp"

#include "plugins/distances/by_definition.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("what flows in from faces is as wide as the narrowest place on its best way") {
    Random random(6);
    for (int round = 0; round < 24; ++round) {
        CAPTURE(round);
        const bool is_mask = round % 2 == 0;
        const Box box = random_box(random, is_mask ? Index3{200, 20, 20} : Index3{40, 20, 20});
        const Block widths = is_mask ? random_mask(random, box, 0.4 + 0.02 * round)
                                     : block_of(box, SampleType::uint16,
                                                [&](Index3) { return std::max(between(random, -300, 700), 0); });
        const Faces faces = random_faces(random, box);
        const BrickPlan plan(box, {is_mask ? 150 : 16, 8, 4});
        const Field reached = plugins::distances::inflow(volume_of(widths, {16, 16, 16}), plan, faces);
        CHECK(same_samples(reached.read(box).converted(SampleType::float64), inflow_by_definition(widths, faces)));
    }
}

} // namespace
} // namespace voxflow::test
