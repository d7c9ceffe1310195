#include "measure/histogram.hpp"
#include "shapes/menger.hpp"
#include "support/pipelines.hpp"

#include <numeric>
#include <voxflow/volume/formula.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("a formula gives what the same C++ gives") {
    using Exact = double (*)(Vec3, double);
    const std::vector<std::pair<std::string, Exact>> cases{
        {"7", [](Vec3, double) { return 7.0; }},
        {"-x^2 + 2*y - z/4", [](Vec3 p, double) { return -p.x * p.x + 2 * p.y - p.z / 4; }},
        {"x^3 - y^4 + 3 * a + 1", [](Vec3 p, double a) { return std::pow(p.x, 3) - std::pow(p.y, 4) + 3 * a + 1; }},
        {"a > 50 ? (x < 0 ? 1 : y) : z >= 1 ? -a : 2",
         [](Vec3 p, double a) { return a > 50 ? (p.x < 0 ? 1 : p.y) : (p.z >= 1 ? -a : 2); }},
        {"(a == 3 || x != y) && z <= 0", [](Vec3 p, double a) { return (a == 3 || p.x != p.y) && p.z <= 0 ? 1.0 : 0; }},
        {"min(x, y, a) + max(z, 0) + abs(y)",
         [](Vec3 p, double a) {
             return std::min({p.x, p.y, a}) + std::max(p.z, 0.0) + std::abs(p.y);
         }},
        {"sin(pi * x) + sqrt(a) * atan2(y, 2)",
         [](Vec3 p, double a) { return std::sin(std::acos(-1.0) * p.x) + std::sqrt(a) * std::atan2(p.y, 2); }},
        {"mod(x, 3) + floor(y) + k",
         [](Vec3 p, double) { return p.x - 3 * std::floor(p.x / 3) + std::floor(p.y) + 5; }},
        {"k > 9 ? a : y", [](Vec3 p, double) { return p.y; }}};
    Random random(1);
    for (const bool oblique : {false, true}) {
        Affine map = Affine::scaled({0.25, 0.5, -1}, {-3, 0, 1});
        if (oblique) map.axes[0].y = map.axes[2].x = 0.125;
        const Block input = block_of({{-5, -2, -1}, {600, 3, 2}}, SampleType::uint8,
                                     [&](Index3) { return double(between(random, 0, 100)); });
        const Volume volume = volume_of(input, {64, 4, 4}, false, map);
        for (const auto& one : cases) {
            const Block found =
                from_formula(one.first, volume.lattice(), {volume}, {.constants = {{"k", 5}}}).read(input.box());
            int wrong = 0;
            for_each_voxel(input.box(), [&](Index3 voxel) {
                const double exact = one.second(map.to_world(to_vec3(voxel)), input.at(voxel));
                wrong += found.at(voxel) == Approx(exact).epsilon(1e-6) ? 0 : 1;
            });
            CAPTURE(one.first);
            CHECK(wrong == 0);
        }
    }
}

TEST_CASE("check finds a bad formula, and says where") {
    const auto faults = [](const std::string& text) {
        return faults_in(
            graph("'f': {'op': 'formula', 'min': 0, 'max': 1, 'voxel_size': 1, 'expression': '" + text + "'}"));
    };
    check_words(faults("x + wobble"), {"wobble", "position"});
    check_words(faults("x + * y"), {"position"});
    for (const std::string text : {"", "(x", "x = 3", "x, y", "noise(x)", "x ? 1"}) CHECK_FALSE(faults(text).empty());
    CHECK(faults("noise(x, y, z)").empty());
}

TEST_CASE("the sponge lacks the voxels that have two middle digits in one place") {
    const Volume sponge = plugins::shapes::menger(4);
    CHECK(
        same_samples(sponge.read(sponge.bounds()), block_of(Box::of_size({81, 81, 81}), SampleType::bit, [](Index3 at) {
                         for (int unit = 1; unit < 81; unit *= 3)
                             if ((at.x / unit % 3 == 1) + (at.y / unit % 3 == 1) + (at.z / unit % 3 == 1) > 1) return 0;
                         return 1;
                     })));
}

/// Tries each value as the least of the upper class.
double best_split(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    const double total = std::accumulate(values.begin(), values.end(), 0.0);
    double best = -1, level = 0, sum = values[0];
    for (std::size_t low = 1; low < values.size(); sum += values[low++]) {
        const auto high = double(values.size() - low);
        const double gap = (total - sum) / high - sum / double(low), variance = double(low) * high * gap * gap;
        if (values[low] > values[low - 1] && variance > best) std::tie(best, level) = std::pair(variance, values[low]);
    }
    return level;
}

TEST_CASE("a histogram counts the voxels of its mask, and finds the best split") {
    Random random(2);
    for (const SampleType type : {SampleType::uint8, SampleType::int16, SampleType::int32, SampleType::float32}) {
        const Box box = Box::of_size({70, 9, 5}, {-3, 2, 0});
        const Block mask = random_mask(random, box, 0.6);
        const Block samples =
            block_of(box, type, [&](Index3) { return between(random, 0, 90) + 70 * between(random, 0, 1); });
        std::vector<double> values;
        for_each_voxel(box, [&](Index3 voxel) {
            if (mask.at(voxel) != 0) values.push_back(samples.at(voxel));
        });
        const auto found =
            plugins::measure::histogram(volume_of(samples, {16, 4, 4}), volume_of(mask, {16, 4, 4}, true), 7);
        CHECK(found.otsu.value() == best_split(values));
        for (std::size_t bin = 0; bin < 7; ++bin)
            CHECK(found.voxels[bin] == std::count_if(values.begin(), values.end(), [&](double value) {
                      return value >= found.edges[bin] && (value < found.edges[bin + 1] || bin == 6);
                  }));
    }
    const Volume flat = Volume::resident(Block::filled(Box::of_size({9, 9, 9}), SampleType::float32, 3), Kind::scalar);
    CHECK_FALSE(plugins::measure::histogram(flat, {}, 4).otsu);
}

} // namespace
} // namespace voxflow::test
