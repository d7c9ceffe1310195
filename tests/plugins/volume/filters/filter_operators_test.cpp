#include "support/pipelines.hpp"
#include "volume/filters/combine.hpp"
#include "volume/filters/morphology.hpp"
#include "volume/filters/smooth.hpp"

#include <numeric>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::volume;

Block random_samples(Random& random, const Box& box, SampleType type) {
    return block_of(box, type, [&](Index3) { return double(between(random, 0, 200)); });
}

Index3 random_steps(Random& random, int most) {
    return {between(random, 0, most), between(random, 0, most), between(random, 0, most)};
}

Index3 random_bricks(Random& random) { return random_steps(random, 20) + Index3::all(3); }

/// Calls `visit(step, value)` for the window round a voxel, with the edge repeated.
template <class Visit>
void for_window(const Block& block, Index3 voxel, Index3 reach, Visit visit) {
    for_each_voxel(Box{-reach, reach}, [&](Index3 step) {
        visit(step, block.at(lowest(highest(voxel + step, block.box().min), block.box().max)));
    });
}

double largest_gap(const Block& a, const std::function<double(Index3)>& b) {
    double gap = 0;
    for_each_voxel(a.box(), [&](Index3 voxel) { gap = std::max(gap, std::abs(a.at(voxel) - b(voxel))); });
    return gap;
}

Block whole(const Volume& volume) { return volume.read(volume.bounds()); }

TEST_CASE("smoothing agrees with sums over each window") {
    on_each_simd_path([] {
        Random random(1);
        for (int round = 0; round < 12; ++round) {
            const auto type = std::array{SampleType::uint8, SampleType::int16, SampleType::float32,
                                         SampleType::float64}[std::size_t(round % 4)];
            const Block samples = random_samples(random, random_box(random, {40, 7, 7}), type);
            const Volume volume = volume_of(samples, random_bricks(random));
            const Index3 radius = random_steps(random, 2);
            const auto window = [&](Index3 voxel) {
                std::vector<double> values;
                for_window(samples, voxel, radius, [&](Index3, double value) { values.push_back(value); });
                std::sort(values.begin(), values.end());
                return values;
            };
            CHECK(largest_gap(whole(median(volume, radius)), [&](Index3 voxel) {
                      const auto values = window(voxel);
                      return values[values.size() / 2];
                  }) == 0);
            CHECK(largest_gap(whole(mean(volume, radius)), [&](Index3 voxel) {
                      const auto values = window(voxel);
                      return std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
                  }) < 1e-3);
            const Vec3 sigma{1, 0.5, 0.75};
            CHECK(largest_gap(whole(gaussian(volume, sigma)), [&](Index3 voxel) {
                      double sum = 0, weights = 0;
                      for_window(samples, voxel, {4, 2, 3}, [&](Index3 step, double value) {
                          const Vec3 scaled{step.x / sigma.x, step.y / sigma.y, step.z / sigma.z};
                          const double weight = std::exp(-dot(scaled, scaled) / 2);
                          sum += weight * value;
                          weights += weight;
                      });
                      return sum / weights;
                  }) < 1e-3);
        }
    });
}

TEST_CASE("a kernel may be wide, and wider than the volume") {
    Random random(4);
    for (const Index3 size : {Index3{5, 3, 60}, {4, 3, 20}, {40, 2, 12}, {1, 30, 1}}) {
        const Block samples = random_samples(random, Box::of_size(size, {-2, 5, -9}), SampleType::uint8);
        const Index3 radius{6, 3, 40};
        CHECK(largest_gap(whole(mean(volume_of(samples, random_bricks(random)), radius)), [&](Index3 voxel) {
                  double sum = 0;
                  for_window(samples, voxel, radius, [&](Index3, double value) { sum += value; });
                  return sum / double(Box{-radius, radius}.count());
              }) < 1e-3);
    }
}

TEST_CASE("a smoothed voxel does not depend on the box that it is read in") {
    Random random(2);
    const Volume volume = volume_of(random_samples(random, Box::of_size({90, 30, 30}), SampleType::uint8), {32, 8, 8});
    for (const Volume& soft : {gaussian(volume, {1.5, 1.5, 1.5}), mean(volume, {2, 2, 2})}) {
        const Block all = whole(soft);
        const Box part{{17, 3, 9}, {61, 20, 11}};
        on_each_simd_path([&] { CHECK(same_samples(soft.read(part), all.reframed(part))); });
    }
}

Block stepped(Block mask, const MorphologyOptions& options, bool grow) {
    const int most = options.connectivity == 6 ? 1 : options.connectivity == 18 ? 2 : 3;
    for (int step = 0; step < std::max({options.steps.x, options.steps.y, options.steps.z}); ++step) {
        const Index3 reach{step < options.steps.x, step < options.steps.y, step < options.steps.z};
        mask = block_of(mask.box(), SampleType::bit, [&](Index3 voxel) {
            bool found = false;
            for_each_voxel(Box{-reach, reach}, [&](Index3 by) {
                if (dot(to_vec3(by), to_vec3(by)) > most) return;
                found = found || (mask.box().contains(voxel + by) && mask.at(voxel + by) != 0) == grow;
            });
            return found == grow ? 1 : 0;
        });
    }
    return mask;
}

TEST_CASE("morphology agrees with steps taken voxel by voxel") {
    Random random(3);
    for (int round = 0; round < 48; ++round) {
        const Block mask = random_mask(random, random_box(random, {80, 8, 8}), round % 8 < 4 ? 0.05 : 0.9);
        const MorphologyOptions options{Morphology(round % 4), random_steps(random, 3),
                                        std::array{6, 18, 26}[std::size_t(round % 3)]};
        const bool grows = options.mode == Morphology::dilate || options.mode == Morphology::close;
        Block expected = stepped(mask.reframed(mask.box().grown(3)), options, grows);
        if (options.mode == Morphology::open || options.mode == Morphology::close)
            expected = stepped(expected, options, !grows);
        CAPTURE(round);
        CHECK(same_samples(whole(morphology(volume_of(mask, random_bricks(random), round % 5 < 2), options)),
                           expected.reframed(mask.box())));
    }
}

TEST_CASE("masks on shifted lattices combine voxel for voxel") {
    Random random(4);
    for (int round = 0; round < 30; ++round) {
        const Block a = random_mask(random, random_box(random, {90, 9, 9}), 0.5),
                    b = random_mask(random, random_box(random, {90, 9, 9}), 0.5);
        const Index3 shift = random_steps(random, 4);
        const auto mode = Combination(round % 3);
        const Volume result = combine(
            volume_of(a, random_bricks(random), round % 2 == 0),
            volume_of(b, random_bricks(random), round % 4 < 2, Affine::scaled({1, 1, 1}, to_vec3(shift))), mode);
        const Block moved = b.moved_to(b.box().min + shift);
        CHECK(result.bounds() == (mode == Combination::join ? a.box() | moved.box() : a.box()));
        CHECK(largest_gap(whole(result), [&](Index3 voxel) {
                  const bool in_a = a.box().contains(voxel) && a.at(voxel) != 0,
                             in_b = moved.box().contains(voxel) && moved.at(voxel) != 0;
                  return mode == Combination::join ? in_a || in_b : in_a && in_b == (mode == Combination::intersection);
              }) == 0);
    }
}

TEST_CASE("resampling keeps a linear field on any lattice") {
    Random random(5);
    const Vec3 slope{1, -2, 0.5};
    for (int round = 0; round < 10; ++round) {
        Affine from = Affine::scaled({1, round % 2 == 0 ? 1.5 : -1.5, 2}), to = Affine::scaled({0.4, 0.3, 0.7});
        to.origin = random_vector(random);
        if (round >= 4)
            for (Vec3& axis : to.axes) axis += random_vector(random) * 0.1;
        const Block field = block_of(Box{}.grown(12), SampleType::float32,
                                     [&](Index3 voxel) { return dot(slope, from.to_world(to_vec3(voxel))); });
        const Volume result = on_lattice(volume_of(field, {8, 8, 8}, false, from), {Box{}.grown(6), to});
        CHECK(largest_gap(whole(result), [&](Index3 voxel) { return dot(slope, to.to_world(to_vec3(voxel))); }) < 1e-4);
    }
}

TEST_CASE("crop keeps indices, and resample the stretch of the world") {
    const auto report = run(graph("'ramp': {'op': 'formula', 'expression': 'x', 'min': 0, 'max': 9, 'voxel_size': 1},"
                                  "'cut': {'op': 'crop', 'in': 'ramp', 'min': [3, -5, 0], 'max': [6, 1, 0]},"
                                  "'fine': {'op': 'resample', 'in': 'ramp', 'voxel_size': 0.5, 'method': 'nearest'},"
                                  "'a': {'op': 'measure', 'in': 'cut'}, 'b': {'op': 'measure', 'in': 'fine'}"));
    CHECK(fact(report, "a.size").json() == "[4, 2, 1]");
    CHECK(number(report, "a.min") == 3);
    CHECK(fact(report, "b.size").json() == "[20, 20, 20]");
    CHECK(number(report, "b.volume") == 900);
    check_words(attempt(graph("'n': {'op': 'noise', 'size': 4}, 'r': {'op': 'resample', 'in': 'n', 'voxel_size': 1e-9},"
                              "'m': {'op': 'measure', 'in': 'r'}"))
                    .error,
                {"voxel_size"});
}

} // namespace
} // namespace voxflow::test
