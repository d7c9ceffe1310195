#include "distances/envelope.hpp"

#include "plugins/distances/by_definition.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using plugins::distances::envelope;

/// It takes more air round the mask than the operator does, which must not matter.
Block envelope_by_definition(const Block& mask, const Metric& metric, double radius, const Faces& faces) {
    const double square = std::pow(radius / metric.unit, 2);
    Box box = mask.box();
    for (const Face& face : faces) box = face.moved(box, metric.steps_to(std::int64_t(square) + 1, face.axis) + 2);
    const Block free =
        within(squares_by_definition(inverted(mask.reframed(box)), metric, false), square, infinitely_far);
    const Block centres = nonzero(inflow_by_definition(free, faces));
    return within(squares_by_definition(inverted(centres), metric, false), square, infinitely_far).reframed(mask.box());
}

TEST_CASE("the envelope is what a ball from outside cannot cover") {
    Random random(7);
    for (int round = 0; round < 24; ++round) {
        CAPTURE(round);
        const Box box = random_box(random, round % 5 == 0 ? Index3{80, 80, 1} : Index3{36, 30, 30});
        const Block mask = random_balls(random, box, 25, 5, true);
        const Volume volume = volume_of(mask, {8, 8, 8}, round % 2 == 0, uneven_map(round % 3 == 0 ? 1 : 0));
        const double radius = round % 4 == 0 ? 3 : 0.3 + 5 * random.uniform();
        const Faces faces = random_faces(random, box);
        CHECK(same_samples(envelope(volume, {radius, faces}).read(box),
                           envelope_by_definition(mask, Metric::of(volume.lattice()), radius, faces)));
    }
}

TEST_CASE("air is taken to go on beyond the faces that the sample does not cross") {
    const Volume pillar = boxes_in(Box::of_size({30, 30, 30}), {{{5, 5, 0}, {20, 20, 29}}, {{0, 3, 3}, {0, 4, 4}}});
    const Faces faces = plugins::distances::faces_in_air(pillar);
    CHECK(faces.size() == 4);
    CHECK(std::ranges::none_of(faces, [](const Face& face) { return face.axis == 2; }));
}

TEST_CASE("a radius that dwarfs the volume is refused") {
    const Volume scan = volume_of(Block(Box::of_size({50, 50, 50}), SampleType::bit), {64, 64, 64}, false,
                                  Affine::scaled(Vec3::all(0.005)));
    check_words(error_of([&] {
                    envelope(scan, {8, plugins::distances::all_faces()});
                }),
                {"radius", "1600 voxels", "world units"});
}

TEST_CASE("the air between parts that are far apart costs nothing, and a large closed cavity stays") {
    const Box cavity{Index3::all(100), Index3::all(299)}, far{Index3::all(900'000), Index3::all(900'009)};
    std::vector<Box> solids{far};
    for (const Face& face : plugins::distances::all_faces()) solids.push_back(face.layer_of(cavity));
    const Volume result = envelope(boxes_in({{0, 0, 0}, Index3::all(1'000'000)}, solids), {4, {{0, false}}});
    CHECK(count_on(result.read(cavity.grown(20))) == cavity.count());
    CHECK(count_on(result.read(far.grown(20))) == far.count());
    CHECK(result.uniform({Index3::all(1000), Index3::all(800'000)}) == 0.0);
}

} // namespace
} // namespace voxflow::test
