#include "plugins/volume/filters/samples.hpp"
#include "volume/filters/derivative.hpp"

#include <voxflow/volume/description.hpp>
#include <voxflow/volume/formula.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/vectors.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::volume;

const std::array<Affine, 3> differing_maps{Affine::scaled({0.5, -0.25, 2}, {1, 2, 3}),
                                           Affine{{{{0, 0.5, 0}, {0.3, 0, 0.4}, {-0.8, 0, 0.6}}}, {}},
                                           Affine{{{{0.5, 0.1, 0}, {0.2, 0.4, -0.1}, {0.1, 0.3, -0.7}}}, {-1, 0, 1}}};

Volume field_of(const std::string& text, const Lattice& lattice, Kind kind = Kind::scalar) {
    return from_formula(text, lattice, {}, {.kind = kind, .type = SampleType::float64});
}

/// Returns how far a volume's samples within a box are from a formula.
double error_from(const Volume& found, const std::string& text, const Box& box) {
    const std::vector<Volume> parts = components_of(found),
                              exact = components_of(field_of(text, found.lattice(), found.kind()));
    double error = 0;
    for (std::size_t part = 0; part < parts.size(); ++part)
        error =
            std::max(error, largest_error(parts[part].read(box), std::bind_front(&Block::at, exact[part].read(box))));
    return error;
}

TEST_CASE("derivatives of polynomials are exact on uneven, mirrored, oblique and sheared lattices") {
    for (const Affine& map : differing_maps) {
        const Lattice lattice{{{-3, -2, 4}, {6, 3, 8}}, map};
        const Box all = lattice.bounds, inner = all.grown(-1);
        const Volume bowl = field_of("x^2 + 2*y^2 + 3*x*z - y*z", lattice);
        const Volume flow = field_of("x*y, z^2 + 2*x, y - x*z", lattice, Kind::vector);
        CHECK(error_from(gradient(field_of("2*x - 3*y + z", lattice)), "2, -3, 1", all) < 1e-9);
        CHECK(error_from(gradient(bowl), "2*x + 3*z, 4*y - z, 3*x - y", inner) < 1e-9);
        CHECK(error_from(laplacian(bowl), "6", all) < 1e-9);
        CHECK(error_from(divergence(flow), "y - x", inner) < 1e-9);
        CHECK(error_from(curl(flow), "1 - 2*z, z, 2 - x", inner) < 1e-9);
        const std::string square = "((x - 20)^2 + y^2 + z^2)";
        CHECK(error_from(curvature(field_of(square, lattice)), "1 / sqrt" + square, inner) < 1e-9);
    }
}

TEST_CASE("the components of a staggered grid are taken from its faces") {
    for (const Affine& map : differing_maps) {
        const Lattice lattice{Box::of_size({6, 5, 7}), map};
        const Volume faces = field_of("0, 0, 0", lattice, Kind::vector).described({.grid_class = GridClass::staggered});
        const Volume flow = from_formula("x^2 + x*y, y*z, y - x*z", lattice, {faces},
                                         {.kind = Kind::vector, .type = SampleType::float64});
        CHECK(error_from(divergence(flow), "x + y + z", lattice.bounds.grown(-1)) < 1e-9);
        CHECK(error_from(curl(flow), "1 - y, z, -x", lattice.bounds.grown(-1)) < 1e-9);
        CHECK_FALSE(is_staggered(inheriting(curl(flow), flow)));
    }
}

TEST_CASE("nothing changes across an image or a line") {
    const Affine leaning{{{{1, 0, 0}, {0, 2, 0}, {0.5, 0.5, 1}}}, {}};
    const Lattice image{Box::of_size({7, 6, 1}), leaning}, line{Box::of_size({1, 6, 1}), leaning},
        dot{{{}, {}}, leaning};
    CHECK(error_from(gradient(field_of("2*x - 3*y", image)), "2, -3, 0", image.bounds) < 1e-9);
    CHECK(error_from(laplacian(field_of("x^2 + y^2", image)), "4", image.bounds) < 1e-9);
    CHECK(error_from(curvature(field_of("x^2 + y^2", image)), "0.5 / sqrt(x^2 + y^2)", {{1, 1, 0}, {5, 4, 0}}) < 1e-9);
    CHECK(error_from(gradient(field_of("5*y", line)), "0, 5, 0", line.bounds) < 1e-9);
    CHECK(error_from(curvature(field_of("x", dot)), "0", dot.bounds) == 0);
    CHECK(gradient(field_of("x", Lattice{})).bounds().empty());
}

TEST_CASE("the derivatives of a level set are true up to the edge of its band, and 0 beyond") {
    const Box box = Box::of_size({49, 49, 49}, Index3::all(-24));
    const Volume leaves = leaves_of(block_of(
        box, SampleType::float32, [](Index3 voxel) { return std::clamp(length(to_vec3(voxel)) - 20, -3.0, 3.0); }));
    RecipeOptions options = leaves.options();
    options.background = 3;
    const Volume ball = Volume::leaf_recipe(leaves.lattice(), Kind::sdf, leaves.type(),
                                            std::bind_front(&Volume::read_leaves, leaves), options);
    const Block band = whole(active_voxels(ball));
    const auto in_band = [&](double factor, int power) {
        return [&, factor, power](Index3 voxel) {
            return band.at(voxel) != 0 ? factor * std::pow(length(to_vec3(voxel)), power) : 0;
        };
    };
    CHECK(largest_error(whole(magnitude(gradient(ball))), in_band(1, 0)) < 0.04);
    CHECK(largest_error(whole(laplacian(ball)), in_band(2, -1)) < 0.015);
    CHECK(largest_error(whole(curvature(ball)), in_band(1, -1)) < 0.01);
    CHECK(same_samples(whole(active_voxels(curvature(ball))), band));
    CHECK(curvature(ball).uniform(Box::of_size({4, 4, 4}, {2, 2, 2})) == 0);
}

TEST_CASE("leaves and rows give the same derivatives") {
    Random random(3);
    for (int round = 0; round < 6; ++round) {
        const Block samples = random_patches(random, random_box(random, {60, 40, 30}), SampleType::float32);
        const Affine& map = differing_maps[std::size_t(round % 3)];
        const Volume rows = volume_of(samples, random_bricks(random), false, map),
                     leaves = leaves_of(samples, Index3::all(32), map);
        CHECK(same_samples(whole(curvature(leaves)), whole(curvature(rows))));
        CHECK(same_samples(whole(divergence(gradient(leaves))), whole(divergence(gradient(rows)))));
    }
}

TEST_CASE("a derivative says which kind it wants") {
    const Lattice lattice{Box::of_size({3, 3, 3})};
    check_words(error_of([&] { curl(field_of("x", lattice)); }), {"curl", "vector", "scalar"});
    check_words(error_of([&] { gradient(field_of("x, y, z", lattice, Kind::vector)); }),
                {"gradient", "scalar", "vector"});
}

} // namespace
} // namespace voxflow::test
