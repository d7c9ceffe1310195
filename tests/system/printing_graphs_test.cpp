// These tests run the graphs that get a part ready for a printer or a game.
#include "support/pipelines.hpp"
#include "system/mpirun.hpp"

#include <filesystem>

namespace voxflow::test {
namespace {

/// Saves a box of 10 by 8 by 6 round the origin, and a block with a smaller one that floats above its corner at x+, y+.
void save_parts_to_print() {
    run(graph("'box': {'op': 'box', 'size': [10, 8, 6]}, 'a': {'op': 'write_mesh', 'in': 'box', 'path': 'box.obj'},"
              "'base': {'op': 'box', 'size': [4, 3, 1], 'center': [12, 1.5, 7.5]},"
              "'crumb': {'op': 'box', 'size': [1, 0.5, 1], 'center': [13.5, 2.75, 9.5]},"
              "'both': {'op': 'merge', 'in': ['base', 'crumb']},"
              "'b': {'op': 'write_mesh', 'in': 'both', 'path': 'two.obj'}"));
}

Datum fact_of_file(std::string_view reader, std::string_view path, std::string_view name) {
    const std::string nodes =
        fmt::format("'file': {{'op': '{}', 'path': '{}'}}, 'it': {{'op': 'measure', 'in': 'file'}}", reader, path);
    return fact(run(graph(nodes)), fmt::format("it.{}", name));
}

double grey_at(std::string_view path, int column, int row) {
    return number(
        run(graph(fmt::format("'file': {{'op': 'read_volume', 'path': '{0}'}},"
                              "'pixel': {{'op': 'crop', 'in': 'file', 'min': [{1}, {2}, 0], 'max': [{1}, {2}, 0]}},"
                              "'it': {{'op': 'measure', 'in': 'pixel'}}",
                              path, column, row))),
        "it.max");
}

TEST_CASE("hollow tells what stays pooled below its drains, whichever way is up") {
    const InScratchFolder here;
    save_parts_to_print();
    // The cavity is 8 by 6 by 4.
    const std::string line = "voxflow run hollow -q --set mesh=box.obj --set wall=1 --set voxel_size=0.25 "
                             "--set drain_diameter=1 --set pools=pools.csv ";
    CHECK(shell(line).out.starts_with("volume: "));
    check_words(shell(line).out, {"sealed_volume: 192\n", "pooled_volume: 192\n"});
    check_words(shell(line + "--set drain=0,0,-3").out, {"sealed_volume: 0\n", "pooled_volume: 0\n"});
    check_words(shell(line + "--set drain=0,0,-3 --set up=0,1,0").out, {"sealed_volume: 0\n", "pooled_volume: 80\n"});
    check_words(read_file("pools.csv"), {"\n1,5120,80,"});

    const std::string two = line + "--set up=0,1,0 --set 'drain=[[0,0,-3],[2,-4,0]]' ";
    const Outcome drained = shell(two + "--set 'drain_direction=[[0,0,1],[0,1,0]]'");
    check_words(drained.out, {"pooled_volume: 0\n"});
    CHECK(drained.err.empty());
    check_words(shell(two + "--set 'drain_direction=[[0,0,1],[0,-1,0]]'").err, {"1 of the 2 drains"});
    check_words(shell(two + "--set 'drain_direction=[[0,0,1],[0,1,0],[1,0,0]]'").err, {"3 directions for 2 points"});
}

TEST_CASE("hollow thins its mesh within an error") {
    const InScratchFolder here;
    save_parts_to_print();
    REQUIRE(shell("voxflow run hollow --set mesh=box.obj --set wall=1 --set voxel_size=0.25 --set error=0.02").status ==
            0);
    CHECK(*fact_of_file("read_mesh", "box_hollow.stl", "triangles").number() < 2000);
    CHECK(*fact_of_file("read_mesh", "box_hollow.stl", "volume").number() == Approx(288).epsilon(0.02));
    CHECK(fact_of_file("read_mesh", "box_hollow.stl", "closed").get<bool>());
}

TEST_CASE("layers are seen from above, and list their areas and islands") {
    const InScratchFolder here;
    save_parts_to_print();
    const std::string line = "voxflow run layers -q --set mesh=two.obj --set pixel=0.1 --set layer=0.5 ";
    const Outcome outcome = shell(line);
    CHECK(outcome.err.empty());
    CHECK(outcome.out == "layers: 6\nwidth: 42\nheight: 32\nvolume: 12.5\nlargest_area: 12\nislands: 1\n");
    CHECK(!std::filesystem::exists("two_layers/layer_6.png"));
    CHECK(grey_at("two_layers/layer_5.png", 40, 1) == 255);
    CHECK(grey_at("two_layers/layer_5.png", 40, 30) == 0);
    check_words(read_file("two_layers/areas.csv"), {"layer,top,area\n0,0.5,12", "\n2,1.5,0\n", "\n5,3,0.5"});
    check_words(read_file("two_layers/islands.csv"), {"layer,pixels,area,column,row,x,y,z\n4,50,0.5", ",35,3,13.5"});

    // In a frame of an odd width, the part's sides halve their pixels.
    CHECK(shell(line + "--set width=61 --set height=40 --set mirror=true --set out=framed").err.empty());
    CHECK(fact_of_file("read_volume", "framed/*.png", "size").json() == Datum(Index3{61, 40, 6}).json());
    CHECK(grey_at("framed/layer_5.png", 10, 5) == 128);
    CHECK(grey_at("framed/layer_5.png", 11, 5) == 255);
    check_words(shell(line + "--set width=30 --set out=cut").err, {"takes 40 x 30 pixels", "frame of 30 x 32"});
    check_words(shell(line + "--set scale=0.001 --set out=dark").err, {"no pixel is lit"});
    check_words(shell("voxflow run layers --set mesh=two.obj --set scale=0.05 --set out=tiny").err, {"scale=1000"});
    for (const char* wrong : {"pixel=0", "pixel_y=-1", "layer=0", "layer=-1"})
        check_words(shell(fmt::format("voxflow run layers --set mesh=two.obj --set {}", wrong)).err,
                    {"pixel_and_layer", "must be above 0"});
}

TEST_CASE("shatter writes closed pieces that make up the whole") {
    const InScratchFolder here;
    save_parts_to_print();
    const Outcome outcome = shell("voxflow run shatter -q --set mesh=box.obj --set pieces=7");
    CHECK(outcome.err.empty());
    check_words(outcome.out, {"pieces: 7\n"});
    CHECK(*fact_of_file("read_mesh", "box_pieces.glb", "volume").number() == Approx(480));

    CHECK(shell("voxflow run shatter -q --set mesh=box.obj --set out=pieces.obj").err.empty());

    write_file("hits.xyz", "-1 0 0\n1 0 0\n1 0 0\n");
    check_words(shell("voxflow run shatter --set mesh=box.obj --set points=hits.xyz --set 'out=p{}.ply'").err,
                {"1 of the 3 points"});
    CHECK(fact_of_file("read_mesh", "p2.ply", "closed").get<bool>());
    CHECK(*fact_of_file("read_mesh", "p2.ply", "volume").number() == Approx(240));
}

TEST_CASE("the cut faces of a bottle stay with it, though another object is called cap") {
    const InScratchFolder here;
    const std::string faces = "f -4 -2 -3\nf -4 -3 -1\nf -3 -2 -1\nf -4 -1 -2\n";
    write_file("a.obj", "o bottle\nv 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\n" + faces +
                            "o cap\nv 5 0 0\nv 7 0 0\nv 5 2 0\nv 5 0 2\n" + faces);
    run(graph("'a': {'op': 'read_mesh', 'path': 'a.obj'},"
              "'b': {'op': 'slice', 'in': 'a', 'origin': [0, 0, 1], 'normal': [0, 0, 1]},"
              "'c': {'op': 'write_mesh', 'in': 'b', 'path': '{}.stl', 'split': 'object'}"));
    for (const char* path : {"bottle.stl", "cap.stl"}) CHECK(fact_of_file("read_mesh", path, "closed").get<bool>());
}

TEST_CASE("drainage and shares have the same bytes on ranks and under a memory limit") {
    const InScratchFolder here;
    write_file("job.json", graph("'ring': {'op': 'torus', 'radius': 100, 'tube': 70},"
                                 "'share': {'op': 'voxelize', 'in': 'ring', 'voxel_size': [1, 2, 1], 'samples': 2},"
                                 "'foam': {'op': 'calculate', 'in': 'share', 'kind': 'mask',"
                                 "'expression': 'a > 0.4 && noise(x / 7, y / 7, z / 7) > -0.2'},"
                                 "'it': {'op': 'drainage', 'in': 'foam', 'up': 'x-'},"
                                 "'a': {'op': 'write_volume', 'in': 'it.pools', 'path': '${out}/pools.nrrd'},"
                                 "'b': {'op': 'write_table', 'in': 'it.table', 'path': '${out}/islands.csv'}",
                                 "'out': 'a'"));
    REQUIRE(shell("voxflow run job.json --threads 1").status == 0);
    REQUIRE(
        shell(fmt::format("{} voxflow run job.json --memory 100M --set out=b", has_mpi() ? mpirun(3) : "")).status ==
        0);
    CHECK(read_file("a/islands.csv").size() > 1000);
    CHECK(shell("diff -r a b").status == 0);
}

} // namespace
} // namespace voxflow::test
