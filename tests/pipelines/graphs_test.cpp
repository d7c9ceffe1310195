#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

/// A solid of 10 x 10 x 10 with a closed pore of 8 voxels, one of 1, and an open one of 20.
void save_scan() {
    Block scan = Block::filled(Box::of_size({10, 10, 10}), SampleType::uint8, 200).dense();
    for (const Box pore : {Box{{1, 1, 1}, {2, 2, 2}}, Box{{7, 2, 2}, {7, 2, 2}}, Box{{0, 6, 6}, {9, 7, 6}}})
        scan.fill(pore, 30);
    write_file("my scan.nrrd",
               "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 10 10 10\nspacings: 2 1 1\nencoding: raw\n\n" +
                   std::string(as_text(scan.bytes())));
}

TEST_CASE("porosity") {
    const InScratchFolder here;
    save_scan();
    CHECK(shell("voxflow run porosity --set 'scan=my scan.nrrd'").out ==
          "total_porosity_percent: 2.9\nopen_porosity_percent: 2\nclosed_porosity_percent: 0.9\nclosed_pores: 2\n");
    check_words(read_file("my scan_pores/pores.csv"), {"label,voxels,volume,diameter,center_x,center_y,center_z,min_x,"
                                                       "min_y,min_z,max_x,max_y,max_z,touches_border\n1,8,16,3.126",
                                                       ",3,1.5,1.5,1,1,1,2,2,2,0\n2,1,2,1.563"});
    check_words(read_file("my scan_pores/pores.ply"), {"element vertex 30\n", "element face 52\n"});
}

TEST_CASE("isosurface") {
    const InScratchFolder here;
    save_scan();
    CHECK(
        shell("voxflow run isosurface --set 'scan=my scan.nrrd' --set level=100 --set closed=false --set normals=true")
            .status == 0);
    check_words(read_file("my scan_surface.ply"), {"element vertex 90\n", "property float nx"});
    check_words(shell("voxflow run isosurface --set 'scan=my scan.nrrd'").err, {"\"level\""});
}

TEST_CASE("the demo gives the same bytes on any number of threads") {
    const InScratchFolder here;
    std::set<std::string> results;
    for (const int threads : {1, 2, 7}) {
        const Outcome outcome = shell(fmt::format("voxflow run demo --set size=300,200,150 --threads {}", threads));
        REQUIRE(outcome.status == 0);
        results.insert(outcome.out + read_file("demo_pores/pores.csv") + read_file("demo_pores/pores.ply"));
    }
    CHECK(results.size() == 1);
    CHECK(results.begin()->size() > 100000);
}

} // namespace
} // namespace voxflow::test
