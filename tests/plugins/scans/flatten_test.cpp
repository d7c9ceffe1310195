#include "plugins/scans/samples.hpp"
#include "scans/flatten.hpp"

namespace voxflow::test {
namespace {

struct Flattened {
    Volume volume;
    std::string warnings;
};

Flattened flattened(const Volume& volume, const std::optional<Volume>& within, int degree = 2) {
    std::string warnings;
    const auto warn = [&](const std::string& message) { warnings += message; };
    return {plugins::scans::flatten(volume, {degree, within, warn}), warnings};
}

Volume doubles_of(const Box& box, const std::function<double(Index3)>& value) {
    return volume_of(block_of(box, SampleType::float64, value), {70, 8, 8}, true);
}

Volume mask_of(const Box& box, const std::function<double(Index3)>& value) {
    return volume_of(block_of(box, SampleType::bit, value), {16, 16, 16}, true);
}

TEST_CASE("shading of any degree is taken out, far from the origin and on images too") {
    Random random(1);
    for (int degree = 0; degree <= 6; ++degree) {
        INFO("degree ", degree);
        Box box = Box::of_size({90, 14, 12}, {1000000, -50, 7});
        if (degree % 2 == 1) box.max[degree % 3] = box.min[degree % 3];
        const Vec3 slope = random_vector(random);
        const auto shading = [&](Index3 at) {
            const Vec3 place = to_vec3(at - box.min);
            return 1 + std::pow(0.5 + dot(slope, {place.x / 600, place.y / 90, place.z / 90}), degree);
        };
        const Block solid = block_of(box, SampleType::bit, [&](Index3) { return between(random, 0, 9) > 0; });
        const auto material = [&](Index3 at) { return at == box.max ? not_a_number : solid.at(at) != 0 ? 1000 : 200; };
        double sum = 0, count = 0;
        for_each_voxel(box, [&](Index3 at) {
            if (material(at) != 1000) return;
            sum += shading(at);
            ++count;
        });
        const auto found = flattened(doubles_of(box, [&](Index3 at) { return material(at) * shading(at); }),
                                     volume_of(solid, {32, 4, 4}), degree);
        CHECK(found.warnings == "");
        CHECK(worst_error(found.volume.read(box), [&](Index3 at) { return material(at) * sum / count; }) < 1e-6);
    }
}

TEST_CASE("the fit has the least squared error, with tiles and with a small mask on another lattice") {
    // The line that best fits 2, 2, 8, 8 is 1.4, 3.8, 6.2, 8.6.
    const Box box = Box::of_size({4, 1, 1});
    const Block steps = block_of(box, SampleType::uint8, [](Index3 at) { return at.x < 2 ? 2 : 8; });
    for (const bool tiles : {false, true})
        CHECK(worst_error(flattened(volume_of(steps, {2, 1, 1}, tiles), {}, 1).volume.read(box),
                          [&](Index3 at) { return steps.at(at) * 5 / (1.4 + 2.4 * at.x); }) < 1e-5);

    const Box line = Box::of_size({20000, 1, 1});
    const Volume coarse = Volume::resident(Block::filled(Box::of_size({5, 1, 1}), SampleType::bit, 1), Kind::mask,
                                           Affine::scaled({2, 1, 1}, {0.5, 0, 0}));
    const auto found = flattened(doubles_of(line, [](Index3 at) { return 10 + at.x * at.x; }), coarse);
    CHECK(worst_error(found.volume.read(line), [](Index3) { return 38.5; }) < 1e-6);
}

TEST_CASE("flatten warns of a mask that fixes too little, of a polynomial that is too low, and of nothing to fit") {
    const Box box = Box::of_size({20, 20, 20});
    const auto ramp = [](Index3 at) { return 10 + at.x + at.y; };
    const auto plane = flattened(doubles_of(box, ramp), mask_of(box, [](Index3 at) { return at.x == at.z; }));
    check_words(plane.warnings, {"too flat", "degree"});
    CHECK(worst_error(plane.volume.read(box), [](Index3) { return 29; }) < 1e-9);

    const auto falling = [](Index3 at) { return at.x < 5 ? 12 - 2 * at.x : 1; };
    const auto low = flattened(doubles_of(box, falling), mask_of(box, [](Index3 at) { return at.x < 5; }), 1);
    check_words(low.warnings, {"1/20"});
    CHECK(worst_error(low.volume.read(box), [](Index3 at) { return at.x < 5 ? 8 : at.x == 5 ? 4 : 20; }) < 1e-9);

    const auto none = flattened(doubles_of(box, ramp), mask_of(box, [](Index3) { return 0; }));
    check_words(none.warnings, {"no voxel within the mask"});
    CHECK(worst_error(none.volume.read(box), ramp) == 0);
    check_words(flattened(doubles_of(box, [](Index3) { return 0; }), {}).warnings, {"mean of 0"});
}

TEST_CASE("flatten skips tiles of zeros, however large") {
    const Volume parts = boxes_in(Box::of_size(Index3::all(1 << 20)), {Box::of_size({9, 9, 9}, {5, 70000, 900000})});
    const Volume found = flattened(parts, parts).volume;
    CHECK(found.uniform(Box::of_size(Index3::all(1 << 19))) == 0);
    CHECK(worst_error(found.read(Box::of_size({9, 9, 9}, {5, 70000, 900000})), [](Index3) { return 1; }) < 1e-6);
}

} // namespace
} // namespace voxflow::test
