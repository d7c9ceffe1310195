#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

Datum info_on(const std::string& path) {
    const Outcome outcome = shell("voxflow info --json '" + path + "'");
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return graph::Document::parse(outcome.out, path).root();
}

TEST_CASE("info describes a volume of any format") {
    const InScratchFolder here;
    write_sample_nrrd("a ${b}.nrrd", SampleType::int16, "(0.5,0,0) (0,0.25,0) (0,0,2)");
    check_words(shell("voxflow info 'a ${b}.nrrd'").out, {"5 x 4 x 3", "int16", "0.5, 0.25, 2", "5, -6, 7", "lps"});
    std::filesystem::rename("a ${b}.nrrd", "a.nrrd");
    for (const std::string path : {"b.nii.gz", "b.mha", "b.tif", "b.vdb", "b.mrc", "b.vti"}) {
        run(converter("a.nrrd", path));
        const Datum info = info_on(path);
        CHECK(info.find("size")->json() == "[5, 4, 3]");
        CHECK(info.find("type")->text() == "int16");
        CHECK(info.find("spacing")->get<Datum::List>()[1].number() == 0.25);
    }
    run(converter("a.nrrd", "slices/{}.tif"));
    CHECK(info_on("slices/*.tif").find("size")->json() == "[5, 4, 3]");
    check_words(shell("voxflow info b.vdb").out, {"grid        density"});
}

TEST_CASE("info lists the frames, and decodes no sample") {
    const InScratchFolder here;
    write_file("a.nrrd", "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 2 2 2 3\nkinds: domain domain domain time\n"
                         "encoding: gzip\n\n\x1f\x8b and then no valid data");
    check_words(shell("voxflow info a.nrrd").out, {"2 x 2 x 2", "frame       0 to 2"});
    CHECK(info_on("a.nrrd").find("choices")->find("frame")->get<Datum::List>().size() == 3);
}

TEST_CASE("info describes a mesh, and a large one from its header") {
    const InScratchFolder here;
    run(graph("'a': {'op': 'box', 'size': 2}, 'out': {'op': 'write_mesh', 'in': 'a', 'path': 'a.ply'}"));
    check_words(shell("voxflow info a.ply").out, {"vertices    8", "-1, -1, -1"});

    write_file("b.ply", "ply\nformat binary_little_endian 1.0\ncomment unit: mm\nelement vertex 2000000\n"
                        "property float x\nproperty float y\nproperty float z\nend_header\n");
    std::filesystem::resize_file("b.ply", std::filesystem::file_size("b.ply") + 24'000'000);
    CHECK(info_on("b.ply").json() == R"({"content": "mesh", "vertices": 2000000, "faces": 0, "unit": "mm"})");
    write_file("b.stl", std::string(80, ' ') + packed<std::uint32_t>({400'000}));
    std::filesystem::resize_file("b.stl", 84 + 50 * 400'000);
    CHECK(info_on("b.stl").json() == R"({"content": "mesh", "faces": 400000, "unit": "none"})");
}

TEST_CASE("info says why it cannot describe a file") {
    const InScratchFolder here;
    write_file("notes.txt", "words");
    CHECK(shell("voxflow info").status == 2);
    CHECK(shell("voxflow info notes.txt").status == 1);
    check_words(shell("voxflow info notes.txt").err, {"notes.txt", ".nrrd", ".ply"});
    CHECK(shell("voxflow info missing.nrrd").err.starts_with("missing.nrrd"));
}

} // namespace
} // namespace voxflow::test
