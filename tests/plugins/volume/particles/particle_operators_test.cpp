#include "support/pipelines.hpp"

#include <numbers>

namespace voxflow::test {
namespace {

/// Returns a pipeline that measures the skin of points, which are given as rows of x, y, z and one attribute.
std::string skin_of(const std::string& attribute, const std::string& rows, const std::string& parameters = "") {
    write_file("p.ply", fmt::format("ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
                                    "property float z\nproperty float {}\nend_header\n{}",
                                    std::ranges::count(rows, '\n'), attribute, rows));
    return graph("'in': {'op': 'read_mesh', 'path': 'p.ply'}, 'sdf': {'op': 'points_to_sdf', 'in': 'in'" + parameters +
                 "}, 'skin': {'op': 'marching_cubes', 'in': 'sdf'}, 'm': {'op': 'measure', 'in': 'skin'}");
}

TEST_CASE("radii come from the parameter, else from radius or pscale") {
    const InScratchFolder here;
    const auto balls = [](double cubed_radii) {
        return doctest::Approx(4 * std::numbers::pi / 3 * cubed_radii).epsilon(0.02);
    };
    const std::string rows = "0 0 0 2\n9 0 0 1\n20 0 0 0\n";
    for (const std::string name : {"radius", "pscale"})
        CHECK(number(run(skin_of(name, rows, ", 'voxel_size': 0.1")), "m.volume") == balls(9));
    CHECK(number(run(skin_of("radius", rows, ", 'voxel_size': 0.1, 'scale': 2")), "m.volume") == balls(72));
    CHECK(number(run(skin_of("radius", rows, ", 'voxel_size': 0.1, 'radius': 1")), "m.volume") == balls(3));
    CHECK(number(run(skin_of("radius", "0 0 0 6\n")), "sdf.voxel_size") == 2);
}

TEST_CASE("radii and voxel sizes that cannot be used are refused with a remedy") {
    const InScratchFolder here;
    const auto refusal = [](const std::string& pipeline) { return attempt(pipeline).error; };
    check_words(refusal(skin_of("heat", "0 0 0 1\n")), {"sdf", "pscale", "parameter \"radius\""});
    for (const std::string radius : {"-1", "nan", "inf"})
        check_words(refusal(skin_of("radius", "0 0 0 1\n5 0 0 " + radius + "\n")),
                    {"sdf", "point 1", "parameter \"radius\""});
    check_words(faults_in(skin_of("radius", "0 0 0 1\n", ", 'radius': -1")), {"sdf", "radius"});
    check_words(refusal(skin_of("radius", "0 0 0 1\n", ", 'voxel_size': 1e-5")), {"voxel_size", "larger voxel_size"});
    check_words(refusal(skin_of("radius", "0 0 0 1\n", ", 'voxel_size': 1e-12")), {"voxel_size", "limit"});
}

TEST_CASE("a guessed radius reaches the sixth neighbour, and never replaces a given one") {
    const InScratchFolder here;
    std::string rows;
    for_each_voxel(Box::of_size({9, 9, 9}),
                   [&](Index3 at) { rows += fmt::format("{} {} {} 6\n", 3 * at.x, 3 * at.y, 3 * at.z); });
    const auto guessed = run(skin_of("heat", rows, ", 'guess_radius': true"));
    check_words(guessed.node("sdf").warnings.at(0), {"radius of 4.24", "\"radius\""});
    CHECK(number(guessed, "m.components") == 1);
    CHECK(number(run(skin_of("pscale", rows, ", 'guess_radius': true")), "sdf.voxel_size") == 2);
    check_words(attempt(skin_of("heat", "1 1 1 0\n1 1 1 0\n", ", 'guess_radius': true")).error, {"\"radius\""});
}

TEST_CASE("balls that fall between the voxels are warned of") {
    const InScratchFolder here;
    const auto report = run(skin_of("radius", "0 0 0 0.4\n9 0 0 3\n", ", 'voxel_size': 1"));
    check_words(report.node("sdf").warnings.at(0), {"1 of the 2 balls", "voxel_size of 0.4"});
}

} // namespace
} // namespace voxflow::test
