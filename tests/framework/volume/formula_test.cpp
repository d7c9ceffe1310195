#include "support/pipelines.hpp"

#include <voxflow/volume/description.hpp>
#include <voxflow/volume/formula.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/vectors.hpp>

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

TEST_CASE("a formula takes vectors apart and puts them together") {
    const Lattice lattice{Box::of_size({9, 4, 3}), Affine::scaled({0.5, 1, 2})};
    const Volume field = from_formula("x, max(y, 1), 7", lattice, {}, {.kind = Kind::vector});
    const Volume turned = from_formula("-a_y, a_x, a_z + z", lattice, {field}, {.kind = Kind::vector});
    const Index3 voxel{6, 0, 2};
    for (int axis = 0; axis < 3; ++axis)
        CHECK(turned.component(axis).read(lattice.bounds).at(voxel) == Vec3{-1, 3, 11}[axis]);

    const auto refusal = [&](const std::string& text, Kind kind) {
        return error_of([&] { from_formula(text, lattice, {field, field.component(0)}, {.kind = kind}); });
    };
    check_words(refusal("2 * a", Kind::scalar), {"vector", "a_x", "a_y", "a_z"});
    check_words(refusal("b_y", Kind::scalar), {"b_y", "scalar"});
    check_words(refusal("a_x, min(1, 2)", Kind::vector), {"three", "has 2"});
    check_words(refusal("1, 2, 3", Kind::scalar), {"kind", "vector"});
}

TEST_CASE("a constant may have the name of a component or of a function") {
    const Volume one = from_formula("1", {Box::of_size({2, 2, 2})}, {}, {});
    const FormulaFunction twice{"twice", 1, [](auto in, auto out) { out[0] = 2 * in[0][0]; }};
    const FormulaOptions options{.constants = {{"a_x", 5}, {"twice", 7}}, .functions = {twice}};
    CHECK(from_formula("a + a_x + twice(twice)", one.lattice(), {one}, options).read(one.bounds()).at({}) == 20);
}

TEST_CASE("a formula sees each component of a staggered vector at its own place") {
    const Lattice lattice{Box::of_size({5, 5, 5}), Affine::scaled({2, 2, 2})};
    const Volume zero =
        from_formula("0, 0, 0", lattice, {}, {.kind = Kind::vector}).described({.grid_class = GridClass::staggered});
    const Volume places = from_formula("x, y, x", lattice, {zero}, {.kind = Kind::vector});
    REQUIRE(is_staggered(places));
    const auto at = [&](const Volume& volume) { return volume.read(lattice.bounds).at({2, 3, 1}); };
    CHECK(at(places.component(0)) == 3);
    CHECK(at(places.component(1)) == 5);
    CHECK(at(places.component(2)) == 4);
    CHECK(at(from_formula("a_x", lattice, {places}, {})) == 4);
    CHECK(at(from_formula("a_y, 0, 0", lattice, {places}, {.kind = Kind::vector}).component(0)) == 6);
}

TEST_CASE("a formula gives the same samples from leaves as from rows, everywhere or where an input is active") {
    Random random(2);
    for (int round = 0; round < 12; ++round) {
        const Box box = random_box(random, {50, 40, 30});
        const Block a = random_patches(random, box, SampleType::float32),
                    b = random_patches(random, box, SampleType::bit);
        const Affine map{{{{0.5, 0.25, 0}, {0, -1, 0}, {0.125, 0, 2}}}, {1, 2, 3}};
        const std::vector rows{volume_of(a, {64, 8, 8}, round % 2 == 0, map), volume_of(b, {64, 8, 8}, true, map)};
        const std::vector leaves{leaves_of(a, Index3::all(32), map), leaves_of(b, Index3::all(32), map)};
        const Block active = either(nonzero(a), b);
        for (const std::string text : {"2 * a + b + 1", "a + x * y - z", "3"}) {
            CAPTURE(text);
            const Block all = from_formula(text, rows[0].lattice(), rows, {}).read(box);
            CHECK(same_samples(from_formula(text, rows[0].lattice(), leaves, {}).read(box), all));
            const Block expected =
                block_of(box, all.type(), [&](Index3 voxel) { return active.at(voxel) != 0 ? all.at(voxel) : 0; });
            for (const std::vector<Volume>& inputs : {rows, leaves}) {
                const Volume found = from_formula_where_active(text, inputs, {});
                CHECK(same_samples(found.read(box), expected));
                CHECK(same_samples(active_voxels(found).read(box), active));
            }
        }
    }
}

TEST_CASE("a level set is worked on at its active voxels alone, and keeps its band") {
    const Box box = Box::of_size({96, 96, 96}, Index3::all(-48));
    const Block distances = block_of(box, SampleType::float32,
                                     [](Index3 voxel) { return std::clamp(length(to_vec3(voxel)) - 30, -3.0, 3.0); });
    const Volume leaves = leaves_of(distances);
    RecipeOptions options = leaves.options();
    options.background = 3;
    const Volume ball = Volume::leaf_recipe(leaves.lattice(), Kind::sdf, leaves.type(),
                                            std::bind_front(&Volume::read_leaves, leaves), options);
    std::int64_t calls = 0;
    const FormulaFunction counted{"counted", 1, [&](auto, auto out) {
                                      calls += std::ssize(out);
                                      std::ranges::fill(out, 1);
                                  }};
    const Volume grown = from_formula_where_active("a - counted(x)", {ball}, {Kind::sdf, {}, {counted}});
    const SparseBlock made = grown.read_leaves(box);
    CHECK(calls < 1.2 * double(count_on(active_voxels(ball).read(box))));
    CHECK(made.value_of({0, 0, 0}) == -3);
    CHECK(grown.uniform(Box::of_size({8, 8, 8}, box.min)) == 3);
    CHECK(grown.background() == 3);
    CHECK(same_samples(made.block(), block_of(box, SampleType::float32, [&](Index3 voxel) {
                           const double before = distances.at(voxel);
                           return std::abs(before) == 3 ? before : std::max(before - 1, -3.0);
                       })));
    CHECK(from_formula("2 * a", ball.lattice(), {ball}, {}).read_leaves(box).value_of({0, 0, 0}) == -6);
}

} // namespace
} // namespace voxflow::test
