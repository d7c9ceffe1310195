// These tests use the shipped graphs as a careless user would.
#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

/// Saves a porous scan with values from about 60 to 255, a slice of it, a box of 10 by 8 by 6 round the origin, two
/// cubes that lie apart, and a sheet.
void save_careless_inputs() {
    run(graph(
        "'noise': {'op': 'noise', 'size': 30, 'period': 4},"
        "'scan': {'op': 'calculate', 'in': 'noise', 'expression': 'a < -0.3 ? 60 : 160 + 90 * a', 'type': 'uint8'},"
        "'a': {'op': 'write_volume', 'in': 'scan', 'path': 'scan.nrrd'},"
        "'wall': {'op': 'calculate', 'in': 'scan', 'expression': 'x == 4 ? 90 : x * y == 841 ? 200 : 0', "
        "'type': 'uint8'},"
        "'image': {'op': 'crop', 'in': 'wall', 'max': [29, 29, 0]},"
        "'b': {'op': 'write_volume', 'in': 'image', 'path': 'wall.png'},"
        "'box': {'op': 'box', 'size': [10, 8, 6]}, 'c': {'op': 'write_mesh', 'in': 'box', 'path': 'box.obj'},"
        "'one': {'op': 'box', 'center': 3}, 'other': {'op': 'box', 'center': -3},"
        "'two': {'op': 'merge', 'in': ['one', 'other']}, 'd': {'op': 'write_mesh', 'in': 'two', 'path': 'two.obj'}"));
    write_file("sheet.obj", "v 0 0 0\nv 9 0 0\nv 9 9 1\nv 0 9 1\nf 1 2 3 4\n");
}

/// Runs a graph, whose name is followed by its settings, and returns the names of the `warn` nodes that warned, without
/// those of any nested pipelines round them.
std::string warners(const std::string& words) {
    std::string line = "voxflow run --quiet --report r.json ";
    for (const char letter : words) line += letter == ' ' ? " --set " : std::string(1, letter);
    const Outcome outcome = shell(line);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    std::string names;
    const Datum report = json_in("r.json");
    for (const Member& node : report.find("nodes")->get<Datum::Object>()) {
        if (node.value.find("op")->text() != "warn") continue;
        for (const Datum& warning : node.value.find("warnings")->get<Datum::List>()) {
            check_words(outcome.err, {warning.text()});
            names += (names.empty() ? "" : " ") + node.name.substr(node.name.rfind('.') + 1);
        }
    }
    return names;
}

TEST_CASE("wrap, particles and cloud warn of results in pieces, or of none") {
    const InScratchFolder here;
    save_careless_inputs();
    CHECK(warners("wrap mesh=sheet.obj resolution=20").empty());
    CHECK(warners("wrap mesh=two.obj resolution=20") == "apart");
    CHECK(warners("wrap mesh=box.obj resolution=20 thickness=0.5") == "thin");
    CHECK(warners("particles points=box.obj radius=1").empty());
    CHECK(warners("particles points=box.obj radius=0.1 voxel_size=1") == "empty");
    write_file("spray.xyz", "x y z radius\n0 0 0 5\n20 0 0 1.2\n");
    CHECK(warners("particles points=spray.xyz voxel_size=1") == "lost");
    CHECK(warners("cloud mesh=box.obj resolution=20").empty());
    CHECK(warners("cloud mesh=sheet.obj resolution=20") == "empty");
}

TEST_CASE("hollow warns of a wall or a drain that does nothing") {
    const InScratchFolder here;
    save_careless_inputs();
    const std::string hollow = "hollow mesh=box.obj voxel_size=0.25 ";
    CHECK(warners(hollow + "wall=1").empty());
    CHECK(warners(hollow + "wall=1 drain=0,0,-3").empty());
    CHECK(warners(hollow + "wall=1 drain=5,1,0 drain_direction=-3,0,1").empty());
    CHECK(warners(hollow + "wall=3.5") == "thick_wall");
    CHECK(warners(hollow + "wall=3.5 drain=0,0,-3") == "only_drilled");
    CHECK(warners(hollow + "wall=0.1") == "thin_wall");
    CHECK(warners(hollow + "wall=1 drain=0,0,50") == "drain_misses");
    CHECK(warners(hollow + "wall=1 drain=0,0,-3 drain_depth=0.5") == "drain_blind");
    // This drill starts within the cavity, and ends within the wall.
    CHECK(warners(hollow + "wall=1 drain=0,0,1 drain_depth=1.5") == "drain_blind");
    CHECK(warners("hollow mesh=sheet.obj voxel_size=0.5") == "no_part");
    check_words(shell("voxflow run hollow -q --set mesh=box.obj --set voxel_size=0.5 --set wall=3.5").err,
                {"nothing was hollowed", "3.5", "smaller wall"});
}

TEST_CASE("the graphs for scans warn of a level or a cylinder that misses") {
    const InScratchFolder here;
    save_careless_inputs();
    CHECK(warners("porosity scan=scan.nrrd").empty());
    CHECK(warners("porosity scan=scan.nrrd level=100 radius=12").empty());
    CHECK(warners("porosity scan=scan.nrrd level=1000") == "no_solid");
    CHECK(warners("porosity scan=scan.nrrd level=0.5 radius=12") == "no_pores");
    CHECK(warners("porosity scan=scan.nrrd level=100 radius=5 shift=90,0,0") == "no_region");
    CHECK(warners("porosity scan=scan.nrrd radius=12 spacing=0.005") == "no_limit");
    CHECK(warners("percolation scan=scan.nrrd").empty());
    CHECK(warners("percolation scan=scan.nrrd max=0.5") == "no_pores");
    CHECK(warners("percolation scan=scan.nrrd min=0") == "no_solid");
    const std::string isosurface = "voxflow run isosurface --quiet --set scan=scan.nrrd --set ";
    CHECK(shell(isosurface + "read.kind=mask").err.empty());
    CHECK(shell(isosurface + "level=61").err.empty());
    check_words(shell(isosurface + "level=60").err, {"no sample is below", "from 60 to "});
    check_words(shell(isosurface + "level=1000").err, {"empty", "level 1000"});
    const std::string demo = "demo size=64 picture=null page=null";
    CHECK(warners(demo).empty());
    CHECK(warners(demo + " level=128") == "no_solid");
    CHECK(warners(demo + " level=-128") == "no_pores");
}

TEST_CASE("bucket warns of paint that shows nowhere or everywhere") {
    const InScratchFolder here;
    save_careless_inputs();
    const std::string bucket = "bucket image=wall.png ";
    CHECK(warners(bucket + "x=1 y=1").empty());
    CHECK(warners(bucket + "x=1 y=1 value=0") == "same_grey");
    CHECK(warners(bucket + "x=1 y=1 value=256") == "clamped");
    CHECK(warners(bucket + "x=1 y=1 tolerance=200") == "all_painted");
    CHECK(warners(bucket + "x=29 y=29") == "only_seed");
}

TEST_CASE("the graphs for meshes warn of an empty result") {
    const InScratchFolder here;
    save_careless_inputs();
    CHECK(warners("fruit").empty());
    CHECK(warners("fruit mesh=two.obj") == "no_flesh");
    CHECK(warners("hit_points mesh=box.obj scale=null").empty());
    CHECK(warners("hit_points mesh=box.obj spacing=100") == "few_points");
    CHECK(warners("hit_points mesh=box.obj scale=2,0,0") == "flat");
    CHECK(warners("remesh mesh=box.obj resolution=16").empty());
    CHECK(warners("remesh mesh=sheet.obj resolution=16") == "empty");
    CHECK(warners("tunnels voxel_size=2").empty());
    CHECK(warners("tunnels voxel_size=2 width=0") == "no_caves");
    CHECK(warners("tunnels voxel_size=2 width=0.003") == "no_entrance");
    CHECK(warners("tunnels voxel_size=2 width=14") == "no_rock");
}

TEST_CASE("the advice of a reader can be followed in each graph that reads a volume") {
    const InScratchFolder here;
    write_file("series.nrrd", "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 3 1 1 2\nencoding: ascii\n\n1 1 9 2 8 8\n");
    for (const std::string graph : {"porosity --set scan", "percolation --set scan",
                                    "isosurface --set level=5 --set scan", "bucket --set x=0 --set y=0 --set image"}) {
        const std::string line = "voxflow run --quiet " + graph + "=series.nrrd ";
        check_words(shell(line).err, {"\"frame\""});
        check_words(shell(line + "--set frame=1").err, {"--set read.frame="});
        const Outcome followed = shell(line + "--set read.frame=1 --set spacing=2,3,4 --set unit=um");
        CHECK(followed.status == 0);
        CHECK(followed.err.find("frame") == std::string::npos);
        check_words(shell(line + "--set unit=furlong").err, {"no unit of length"});
    }
    // The last two voxels of the second frame are solid, and each is 2 by 3 by 4.
    const auto report =
        run(graph("'in': {'op': 'read_mesh', 'path': 'series_surface.ply'}, 'm': {'op': 'measure', 'in': 'in'}"));
    CHECK(fact(report, "m.min").json() == "[1, -1.5, -2]");
}

} // namespace
} // namespace voxflow::test
