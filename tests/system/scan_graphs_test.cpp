// These tests give the graphs for scans made-up samples, whose true figures are known.
#include "support/pipelines.hpp"

#include <sstream>

namespace voxflow::test {
namespace {

/// Describes what a scanner makes of a sample.
struct Scanner {
    Index3 size;
    double blur = 0, noise = 0;
};

/// Saves scan.nrrd, in which the greys of a formula are blurred and get normal noise.
void scan_phantom(const std::string& greys, const Scanner& scanner) {
    // This is Box and Muller's transform of two even draws.
    const std::string draws = "sqrt(-2 * ln(1 - mod(1e5 * sin(12.99 * x + 78.23 * y + 37.72 * z), 1))) * "
                              "cos(2e5 * pi * sin(14.99 * x + 84.23 * y + 51.72 * z))";
    run(graph(fmt::format("'sharp': {{'op': 'formula', 'expression': '{}', 'min': 0, 'max': {}, 'voxel_size': 1}},"
                          "'soft': {{'op': 'smooth', 'in': 'sharp', 'radius_voxels': {}}},"
                          "'scan': {{'op': 'calculate', 'in': 'soft', 'expression': 'a + {} * {}', 'type': 'uint16'}},"
                          "'save': {{'op': 'write_volume', 'in': 'scan', 'path': 'scan.nrrd'}}",
                          greys, Datum(scanner.size - Index3::all(1)).json(), scanner.blur, scanner.noise, draws)));
}

double voxels_where(const std::string& condition, Index3 size) {
    const std::string nodes = fmt::format(
        "'it': {{'op': 'formula', 'expression': '{}', 'kind': 'mask', 'min': 0, 'max': {}, 'voxel_size': 1}},"
        "'count': {{'op': 'measure', 'in': 'it'}}",
        condition, Datum(size - Index3::all(1)).json());
    return number(run(graph(nodes)), "count.voxels");
}

/// Holds what a graph said of scan.nrrd. Its tables are in the folder out.
struct Findings {
    Outcome outcome;

    /// Takes the graph's name, which is followed by its settings.
    explicit Findings(const std::string& words) {
        std::string line = "voxflow run --quiet --no-sync --set scan=scan.nrrd --set out=out ";
        for (const char letter : words) line += letter == ' ' ? " --set " : std::string(1, letter);
        outcome = shell(line);
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    }

    double operator[](const std::string& name) const {
        const std::size_t at = ('\n' + outcome.out).find('\n' + name + ": ");
        REQUIRE_MESSAGE(at != std::string::npos, outcome.out);
        return std::stod(outcome.out.substr(at + name.size() + 2));
    }
};

std::vector<double> column_in(const std::string& path, const std::string& name) {
    std::istringstream text(read_file("out/" + path));
    std::vector<double> cells;
    std::string heading, line, title, cell;
    std::getline(text, heading);
    while (std::getline(text, line))
        for (std::istringstream titles(heading), row(line);
             std::getline(titles, title, ',') && std::getline(row, cell, ',');)
            if (title == name) cells.push_back(std::stod(cell));
    return cells;
}

Approx within_share(double value, double share) { return Approx(value).scale(0).epsilon(share); }

std::string ball_at(Vec3 center, double radius) {
    return fmt::format("(x - {})^2 + (y - {})^2 + (z - {})^2 <= {}^2", center.x, center.y, center.z, radius);
}

TEST_CASE("a tilted core in air, with noise, blur, cupping and a third phase, has its true porosity") {
    const InScratchFolder here;
    const Scanner scanner{{150, 150, 70}, 0.7, 2000};
    const std::string off_axis = "((x - 71 - 0.09 * z)^2 + (y - 77 + 0.05 * z)^2) / 62^2";
    const std::string pores = "noise(x / 13, y / 13, z / 13) < -0.25";
    scan_phantom(fmt::format("6000 + ({0} > 1 || {1} ? 0 : (noise(x / 9 + 40, y / 9, z / 9) > 0.4 ? 40000 : 16000) * "
                             "(0.75 + 0.25 * {0}))",
                             off_axis, pores),
                 scanner);
    const double truth = 100 * voxels_where(off_axis + " <= 1 && " + pores, scanner.size) /
                         voxels_where(off_axis + " <= 1", scanner.size);
    const Findings careless("porosity");
    check_words(careless.outcome.err, {"set envelope"});
    CHECK(careless["total_porosity_percent"] > 50);

    const std::string careful = "porosity envelope=40 classes=3 flatten=true ";
    CHECK(Findings(careful + "denoise=true")["total_porosity_percent"] == within_share(truth, 0.05));
    const Findings found(careful + "min_voxels=8");
    CHECK(found.outcome.err.empty());
    CHECK(found["total_porosity_percent"] == within_share(truth, 0.05));
    CHECK(found["porosity_at_lower_level_percent"] < found["total_porosity_percent"]);
    CHECK(found["porosity_at_higher_level_percent"] > found["total_porosity_percent"]);
}

TEST_CASE("a rock with a bright mineral has its true porosity") {
    const InScratchFolder here;
    const Scanner scanner{Index3::all(80), 0.5, 1000};
    const std::string pores = "noise(x / 20, y / 20, z / 20) < -0.44";
    scan_phantom(pores + " ? 8000 : noise(x / 14 + 40, y / 14, z / 14) > 0.37 ? 50000 : 20000", scanner);
    const Findings careless("porosity");
    CHECK(careless["total_porosity_percent"] > 80);
    check_words(careless.outcome.err, {"set classes to 3"});
    const Findings found("porosity classes=3");
    const double truth = 100 * voxels_where(pores, scanner.size) / 512000;
    CHECK(found.outcome.err.empty());
    CHECK(found["total_porosity_percent"] == within_share(truth, 0.05));

    // The figures for other levels are those that these levels give.
    const auto at_level = [&](double steps) {
        return Findings(
            fmt::format("porosity level={}", found["level"] + steps * found["level_step"]))["total_porosity_percent"];
    };
    CHECK(found["porosity_at_lower_level_percent"] == within_share(at_level(-1), 0.002));
    CHECK(found["porosity_at_higher_level_percent"] == within_share(at_level(1), 0.002));
}

TEST_CASE("a noisy casting has its seven voids, and its thinnest wall") {
    const InScratchFolder here;
    const Scanner scanner{{120, 70, 60}, 0.6, 2800};
    // A block has a fin that is 6 voxels thick.
    const std::string part =
        "y >= 10 && y < 60 && x >= 8 && (x < 90 && z >= 8 && z < 52 || x < 112 && z >= 20 && z < 26)";
    std::string voids = ball_at({30, 35, 30}, 9);
    for (int index = 0; index < 6; ++index)
        voids += " || " + ball_at({48.3 + 6 * index, index % 2 == 0 ? 22.0 : 46.0, 20.0 + 4 * index}, 3 + 0.4 * index);
    scan_phantom(fmt::format("{} && ({}) == 0 ? 28000 : 10000", part, voids), scanner);
    const double truth = 100 * voxels_where(voids, scanner.size) / voxels_where(part, scanner.size);

    const Findings careless("porosity");
    CHECK(careless["closed_pores"] > 20);
    check_words(careless.outcome.err, {"set min_voxels"});
    const Findings careful("porosity min_voxels=8 envelope=10");
    CHECK(careful["closed_pores"] == 7);
    CHECK(careful["closed_porosity_percent"] == within_share(truth, 0.05));

    const Findings found("defects min_voxels=8 envelope=10");
    CHECK(found.outcome.err.empty());
    CHECK(found["voids"] == 7);
    CHECK(found["void_percent"] == within_share(truth, 0.05));
    CHECK(found["greatest_extent"] == within_share(18, 0.08));
    CHECK(found["thinnest_wall"] == within_share(6, 0.2));
    CHECK(column_in("voids.csv", "depth").at(0) == within_share(13, 0.1));
    CHECK(column_in("voids.csv", "sphericity").at(0) == within_share(1, 0.1));
}

TEST_CASE("two pores behind a narrow throat have their sizes, their intrusion and their network") {
    const InScratchFolder here;
    const std::string channel = "(y - 15)^2 + (z - 15)^2 <= 3^2 && x < 45";
    scan_phantom(fmt::format("{} || {} || {} ? 10 : 200", ball_at({18, 15, 15}, 10), ball_at({45, 15, 15}, 7), channel),
                 {{60, 31, 31}});
    const Findings sizes("pore_sizes spacing=0.5 faces=x-");
    CHECK(sizes.outcome.err.empty());
    CHECK(sizes["d50"] == within_share(10, 0.02));
    CHECK(sizes["d10"] == within_share(7, 0.02));
    CHECK(sizes["intrusion_d50"] == within_share(std::sqrt(10), 0.001));
    CHECK(column_in("sizes.csv", "share_below").back() == 1);
    const auto saturations = column_in("intrusion.csv", "saturation");
    CHECK(std::ranges::is_sorted(saturations, std::greater()));
    CHECK(saturations.at(0) > 0.7);

    const Findings network("network spacing=0.5");
    CHECK(network["pores"] == 2);
    CHECK(column_in("pores.csv", "pore.xmin") == std::vector<double>{1, 0});
    CHECK(column_in("pores.csv", "pore.inscribed_diameter").at(1) == within_share(7, 0.02));
    CHECK(column_in("throats.csv", "throat.conns[0]") == std::vector<double>{0});
    CHECK(column_in("throats.csv", "throat.conns[1]") == std::vector<double>{1});
    CHECK(column_in("throats.csv", "throat.inscribed_diameter").at(0) == within_share(std::sqrt(10), 0.1));
}

TEST_CASE("touching grains are parted, and those that the bounds or the cylinder cut are left out") {
    const InScratchFolder here;
    scan_phantom(fmt::format("{} || {} || {} || {} ? 200 : 10", ball_at({22, 30, 15}, 10), ball_at({37, 30, 15}, 8),
                             ball_at({50, 50, 15}, 7), ball_at({30, 10, 1}, 6)),
                 {{60, 60, 30}});
    const Findings found("grains");
    CHECK(found["grains"] == 3);
    CHECK(found["grains_left_out"] == 1);
    CHECK(found["d90"] == within_share(20, 0.02));
    CHECK(Findings("grains radius=28")["grains"] == 2);
    CHECK(Findings("grains grain_voxels=3000")["grains"] == 1);
    check_words(Findings("grains grain_voxels=30000").outcome.err, {"none is measured"});
}

TEST_CASE("phases have their fractions and the areas between them, in a segmented scan and in a grey one") {
    const InScratchFolder here;
    const std::string greys =
        fmt::format("{} ? 3000 : {} ? 2000 : 1000", ball_at({30, 30, 24}, 10), ball_at({30, 30, 24}, 20));
    const auto check_tables = [](const std::vector<double>& phases, double voxels) {
        CHECK(column_in("phases.csv", "phase") == phases);
        CHECK(column_in("phases.csv", "fraction").at(2) == within_share(4189 / voxels, 0.02));
        CHECK(column_in("phases.csv", "specific_surface").at(0) == within_share(5027 / voxels, 0.02));
        CHECK(column_in("interfaces.csv", "phase_b") == std::vector{phases[1], phases[2]});
        CHECK(column_in("interfaces.csv", "area").at(1) == within_share(1257, 0.02));
    };
    scan_phantom(greys, {{60, 60, 50}});
    const Findings segmented("phases radius=28");
    CHECK(segmented.outcome.err.empty());
    check_words(segmented.outcome.out, {"phases: 3\n", "specific_surface"});
    check_tables({1000, 2000, 3000}, std::numbers::pi * 28 * 28 * 50);
    scan_phantom(greys, {{60, 60, 50}, 0, 50});
    CHECK(Findings("phases classes=3")["phases"] == 3);
    check_tables({0, 1, 2}, 60 * 60 * 50);
}

TEST_CASE("a level that only parts the padding from the scan gets a warning") {
    const InScratchFolder here;
    scan_phantom("(x - 20)^2 + (y - 20)^2 > 400 ? 0 : 30000 + 4000 * noise(x / 5, y / 5, z / 5)", {{41, 41, 20}});
    check_words(Findings("porosity envelope=5").outcome.err, {"padding"});
    CHECK(Findings("porosity radius=19").outcome.err.find("padding") == std::string::npos);
}

TEST_CASE("each graph for scans warns and goes on where nothing is solid, or everything is") {
    const InScratchFolder here;
    scan_phantom("200 + 100 * (x + y)", {{12, 10, 8}, 0, 30});
    for (const std::string name : {"porosity", "pore_sizes", "grains", "network", "defects", "phases"}) {
        check_words(Findings(name + " level=9000 report=a.html").outcome.err, {"nothing is solid"});
        check_words(read_file("a.html"), {"nothing is solid", "tinted"});
        check_words(Findings(name + " level=0 report=a.html").outcome.err, {"all is solid"});
        check_words(read_file("a.html"), {"all is solid", "image/svg+xml"});
    }
    check_words(Findings("porosity").outcome.err, {"no valley"});
    check_words(Findings("porosity level=900 envelope=0.05").outcome.err, {"under two voxels"});
    check_words(Findings("porosity level=900 envelope=0.3 spacing=0.01").outcome.err, {"wider than the scan"});
    check_words(Findings("porosity level=9000 envelope=3").outcome.err, {"the envelope is empty"});
}

TEST_CASE("the air behind a core that grazes the scan's sides is no porosity") {
    const InScratchFolder here;
    scan_phantom(fmt::format("(x - 37)^2 + (y - 37)^2 < 37.4^2 && ({}) == 0 ? 200 : 10", ball_at({37, 37, 10}, 6)),
                 {{80, 80, 21}});
    const Findings found("porosity envelope=9");
    CHECK(found.outcome.err.empty());
    CHECK(found["open_porosity_percent"] < 0.1);
}

TEST_CASE("a tilted fin is the thinnest wall") {
    const InScratchFolder here;
    scan_phantom("x > 4 && y > 4 && y < 45 && z > 4 && z < 45 && "
                 "(x < 28 || x < 66 && abs(y - 25) < 15 && abs(0.94 * (z - 25) + 0.29 * (x - 45) + 0.18 * (y - 25)) < "
                 "4) ? 200 : 10",
                 {{70, 50, 50}});
    CHECK(Findings("defects")["thinnest_wall"] == within_share(8, 0.15));
}

TEST_CASE("the cylinder's cut is no surface of a part, and a part without voids has none at any level") {
    const InScratchFolder here;
    scan_phantom(fmt::format("{} && ({}) == 0 ? 200 : 10", ball_at({25, 25, 25}, 22), ball_at({34, 25, 25}, 2)),
                 {Index3::all(51)});
    CHECK(Findings("defects radius=14")["least_depth"] == Findings("defects")["least_depth"]);
    CHECK(Findings("defects radius=5 level=200")["voids_at_higher_level_percent"] == 0);
    scan_phantom(ball_at({25, 25, 25}, 22) + " ? 200 : 10", {Index3::all(51)});
    CHECK(Findings("defects")["voids_at_higher_level_percent"] == 0);
    check_words(Findings("defects level=0").outcome.err, {"no wall is found"});
}

void save_formula_as_scan(const std::string& greys, Index3 size) {
    run(graph(fmt::format("'scan': {{'op': 'formula', 'expression': '{}', 'min': 0, 'max': {}, 'voxel_size': 1}},"
                          "'save': {{'op': 'write_volume', 'in': 'scan', 'path': 'scan.nrrd'}}",
                          greys, Datum(size - Index3::all(1)).json())));
}

TEST_CASE("voxels that are NaN are neither pores nor a phase") {
    const InScratchFolder here;
    // Of 8000 voxels, 2000 at one end and one within the solid are NaN, and 27 are a closed pore.
    save_formula_as_scan(
        "z < 5 || x == 3 && y == 3 && z == 9 ? sqrt(-1) : max(abs(x - 9), abs(y - 9), abs(z - 12)) > 1",
        Index3::all(20));
    const Findings found("porosity");
    check_words(found.outcome.err, {"NaN"});
    CHECK(found["total_porosity_percent"] == Approx(2700.0 / 5999));
    CHECK(found["open_porosity_percent"] == 0);
    CHECK(found["closed_pores"] == 1);
    CHECK(Findings("defects")["voids"] == 1);
    CHECK(Findings("phases")["volume"] == 5999);
    CHECK(column_in("phases.csv", "voxels") == std::vector<double>{27, 5972});
}

TEST_CASE("flattening gives the same porosity where the solid is near 0") {
    const InScratchFolder here;
    const std::string greys = "(noise(x / 6, y / 6, z / 6) < -0.2 ? 0 : 800 + 10 * x)";
    save_formula_as_scan(greys, Index3::all(40));
    const double expected = Findings("porosity flatten=true")["total_porosity_percent"];
    save_formula_as_scan(greys + " - 1000", Index3::all(40));
    CHECK(Findings("porosity flatten=true")["total_porosity_percent"] == Approx(expected));
}

TEST_CASE("bright pores give the figures of the scan's negative, at a level in the scan's own greys") {
    const InScratchFolder here;
    const std::string greys = "round(100 + 90 * noise(x / 6, y / 6, z / 6))";
    save_formula_as_scan(greys, Index3::all(24));
    const Findings dark("porosity level=80"), dark_voids("defects level=80");
    save_formula_as_scan("255 - " + greys, Index3::all(24));
    const Findings bright("porosity level=175 bright_pores=true");
    CHECK(bright["level"] == 175);
    CHECK(bright["total_porosity_percent"] == dark["total_porosity_percent"]);
    CHECK(bright["porosity_at_lower_level_percent"] == Approx(dark["porosity_at_higher_level_percent"]));
    CHECK(Findings("defects level=175 bright_pores=true")["void_percent"] == dark_voids["void_percent"]);

    save_formula_as_scan("x < 2", Index3::all(20));
    for (const std::string name : {"porosity", "pore_sizes", "grains", "network", "tortuosity"})
        CHECK(Findings(name + " bright_pores=true")["total_porosity_percent"] == Approx(10));
}

TEST_CASE("air, closed pores and specks do not decide a figure without a warning") {
    const InScratchFolder here;
    const std::string pores = ball_at({20, 20, 10}, 5) + " || x == 10 && y == 20 && z == 10";
    save_formula_as_scan("(x - 20)^2 + (y - 20)^2 < 16^2 && (" + pores + ") == 0", {41, 41, 21});
    check_words(shell("voxflow run percolation --set scan=scan.nrrd --set report=a.html").err, {"sample in air"});
    check_words(read_file("a.html"), {"tinted"});
    check_words(Findings("pore_sizes radius=14").outcome.err, {"intrusion_d50 is 0"});
    check_words(Findings("network radius=14").outcome.err, {"1 of the 2 pores"});
    CHECK(Findings("tortuosity envelope=8").outcome.out.find("tortuosity_x") == std::string::npos);
}

TEST_CASE("an image is measured in its plane") {
    const InScratchFolder here;
    const std::string discs = fmt::format("{} || {}", ball_at({25, 25, 0}, 20), ball_at({61, 25, 0}, 20));
    scan_phantom(discs + " ? 200 : 10", {{90, 50, 1}});
    const Findings grains("grains spacing=0.5,0.5,3");
    CHECK(grains["d50"] == within_share(20, 0.02));
    CHECK(grains["mean_sphericity"] == within_share(1, 0.04));
    CHECK(Findings("porosity envelope=30").outcome.err.find("wider than the scan") == std::string::npos);

    scan_phantom(discs + " ? 10 : 200", {{90, 50, 1}});
    CHECK(Findings("pore_sizes").outcome.err.find("no face") == std::string::npos);
    CHECK(Findings("network spacing=0.5,0.5,3")["pores"] == 2);
    CHECK(column_in("pores.csv", "pore.equivalent_diameter").at(0) == within_share(20, 0.02));
    CHECK(column_in("pores.csv", "pore.zmin") == std::vector<double>{0, 0});
    CHECK(column_in("throats.csv", "throat.equivalent_diameter").at(0) == within_share(8.7, 0.1));
}

TEST_CASE("phases warns where cleaning merges the values of a segmented scan") {
    const InScratchFolder here;
    scan_phantom("1 + (x > 6) + (x > 12)", {Index3::all(20)});
    for (const std::string cleaning : {"min_voxels=5", "smooth=0.5"}) {
        check_words(Findings("phases " + cleaning).outcome.err, {"3 phases", "classes"});
        CHECK(Findings("phases classes=3 " + cleaning)["phases"] == 3);
    }
    save_formula_as_scan("((x > 6) + (x > 12)) / 2", Index3::all(20));
    check_words(Findings("phases").outcome.err, {"only 3 values", "classes"});
}

} // namespace
} // namespace voxflow::test
