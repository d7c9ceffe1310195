#include "support/pipelines.hpp"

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

TEST_CASE("a formula of many inputs reads them in portions") {
    const Box bounds = Box::of_size({256, 64, 64});
    std::int64_t largest = 0;
    std::vector<Volume> inputs;
    std::string sum = "0";
    for (std::size_t input = 0; input < max_formula_inputs; ++input) {
        const auto make = [&largest, bounds, input](const Box& box) {
            largest = std::max(largest, box.count());
            Block block = Block::filled(box, SampleType::float64, 1).dense();
            block.fill({bounds.max, bounds.max}, double(input));
            return block;
        };
        inputs.push_back(Volume::recipe({bounds}, Kind::scalar, SampleType::float64, make));
        sum += fmt::format(" + {}", char('a' + input));
    }
    const Block found = from_formula(sum, {bounds}, inputs, {}).read(bounds);
    CHECK(largest * 8 * std::int64_t(max_formula_inputs) <= 32 << 20);
    CHECK(found.at(bounds.min) == 23);
    CHECK(found.at(bounds.max) == 22 * 23 / 2);
}

} // namespace
} // namespace voxflow::test
