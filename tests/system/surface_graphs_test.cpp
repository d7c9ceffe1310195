// These tests run the graphs printable and compare.
#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

/// Saves a volume of 41³ voxels round the origin, in which the expression knows the radius as `a` and noise as `b`.
void save_radial_scan(std::string_view expression, std::string_view type = "int16") {
    run(graph(fmt::format(
        "'r': {{'op': 'formula', 'expression': 'sqrt(x^2 + y^2 + z^2)', 'min': -20, 'max': 20, 'voxel_size': 1}},"
        "'n': {{'op': 'calculate', 'in': 'r', 'expression': 'mod(1e5 * sin(12.9 * x + 78.2 * y + 37.7 * z + 1), 2) - "
        "1'}},"
        "'s': {{'op': 'calculate', 'in': ['r', 'n'], 'expression': '{}', 'type': '{}'}},"
        "'w': {{'op': 'write_volume', 'in': 's', 'path': 'scan.nrrd'}}",
        expression, type)));
}

/// Returns the number that a run has printed under a name.
double printed_number(const Outcome& outcome, std::string_view name) {
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    const std::size_t place = fmt::format("\n{}", outcome.out).find(fmt::format("\n{}: ", name));
    REQUIRE_MESSAGE(place != std::string::npos, outcome.out);
    return std::stod(outcome.out.substr(place + name.size() + 2));
}

/// Runs printable, checks that the STL file holds one closed shell, and returns its volume.
double printable_volume(std::string_view settings = "") {
    const Outcome outcome =
        shell(fmt::format("voxflow run printable -q --set scan=scan.nrrd --set out=a.stl {}", settings));
    CHECK(outcome.err.empty());
    CHECK(printed_number(outcome, "triangles") < 6000);
    const auto report = run(graph("'in': {'op': 'read_mesh', 'path': 'a.stl'}, 'all': {'op': 'measure', 'in': 'in'}"));
    CHECK(fact(report, "all.closed").get<bool>());
    CHECK(number(report, "all.components") == 1);
    return number(report, "all.volume");
}

TEST_CASE("printable keeps the largest part of a noisy scan, without its cavity") {
    const InScratchFolder here;
    save_radial_scan("(a < 15 && a > 5 || min(x, y, z) > 15 ? 1000 : 0) + 650 * b");
    const double radius = std::cbrt(printable_volume("--set level=500") / (4 * std::numbers::pi / 3));
    CHECK(std::abs(radius - 15) < 0.3);
}

TEST_CASE("printable shuts a part that the bounds cut, and does not shrink a segmented one") {
    const InScratchFolder here;
    save_radial_scan("x^2 + y^2 < 101", "uint8");
    CHECK(printable_volume() / (317 * 41) == Approx(1).epsilon(0.01));
}

TEST_CASE("printable warns of a level that is of no use, and of parts that it leaves out") {
    const InScratchFolder here;
    save_radial_scan("abs(x) > 12 ? 100 : 0");
    const std::string line = "voxflow run printable -q --set scan=scan.nrrd --set out=a.ply ";
    check_words(shell(line).err, {"50% of the solid is in other parts"});
    CHECK(printed_number(shell(line + "--set parts=2"), "shells") == 2);
    check_words(shell(line + "--set level=101").err, {"nothing to print"});
    check_words(shell(line + "--set level=0").err, {"the scan's box"});
}

TEST_CASE("printable takes a scan of a single value if it has a level") {
    const InScratchFolder here;
    save_radial_scan("7");
    const Outcome outcome = shell("voxflow run printable -q --set scan=scan.nrrd --set out=a.ply --set level=3");
    CHECK(printed_number(outcome, "volume") == Approx(41 * 41 * 41).epsilon(0.01));
    check_words(outcome.err, {"the scan's box"});
}

TEST_CASE("printable warns if the part is darker than its surroundings") {
    const InScratchFolder here;
    save_radial_scan("a < 12 ? 0 : 100");
    check_words(shell("voxflow run printable -q --set scan=scan.nrrd --set out=a.ply").err,
                {"enclosed and filled", "darker"});
}

TEST_CASE("compare measures a volume or a mesh against a model") {
    const InScratchFolder here;
    save_radial_scan("1000 * min(1, max(0, (12.5 - a) / 3 + 0.5))");
    run(graph("'a': {'op': 'geodesic', 'radius': 12, 'subdivisions': 4}, 'b': {'op': 'write_mesh', 'in': 'a', 'path': "
              "'cad.stl'}"));
    const std::string line = "voxflow run compare -q --set reference=cad.stl ";
    const Outcome volume = shell(line + "--set scan=scan.nrrd --set tolerance=0.6");
    CHECK(volume.err.empty());
    CHECK(printed_number(volume, "level") == 500);
    CHECK(printed_number(volume, "mean") == Approx(0.5).epsilon(0.01));
    CHECK(printed_number(volume, "within_tolerance_percent") == 100);
    check_words(read_file("cad_deviation.ply"), {"property float deviation\n", "property uchar red\n"});

    CHECK(printed_number(shell(line + "--set mesh=cad.stl --set scale=0.95"), "max") == Approx(-0.6).epsilon(0.01));
    check_words(shell(line + "--set mesh=cad.stl --set translate=30,0,0").err, {"Adding -30,0,0 to translate"});
    check_words(shell(line + "--set mesh=cad.stl --set scale=1000").err, {"reference_unit"});

    save_radial_scan("a - 12.5", "float32");
    CHECK(printed_number(shell(line + "--set scan=scan.nrrd --set sdf=true"), "mean") == Approx(0.5).epsilon(0.03));
    CHECK(printed_number(shell(line + "--set scan=scan.nrrd --set read.kind=sdf"), "level") == 0);

    save_radial_scan("(a < 12 ? 1000 : 0) + 505 * b");
    check_words(shell(line + "--set scan=scan.nrrd --set level=500").err, {"separate shells", "set smooth"});
}

} // namespace
} // namespace voxflow::test
