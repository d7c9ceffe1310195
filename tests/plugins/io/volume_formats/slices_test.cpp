#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

void write_slice(const std::string& path, const std::string& row, const std::string& reading = "") {
    write_file("row.raw", row);
    run(converter("row.raw", path, fmt::format(", 'type': 'uint8', 'size': [{}, 1, 1]{}", row.size(), reading)));
}

TEST_CASE("a glob or a folder of slices") {
    const InScratchFolder here;
    for (const std::string suffix : {"png", "tif"}) {
        const std::string folder = suffix + " [1]";
        write_slice(folder + "/s 10." + suffix, "ef");
        write_slice(folder + "/s 8." + suffix, "ab");
        write_slice(folder + (suffix == "png" ? "/s 9.PNG" : "/s 9.TIF"), "cd");
        write_file(folder + "/s notes.txt", "no slice");
        for (const std::string& path : {folder, folder + "/", folder + "/s *", folder + "/*." + suffix}) {
            const Loaded stack = loaded(path);
            check_words(stack.header, {"sizes: 2 1 3"});
            CHECK(stack.samples == "abcdef");
            CHECK(stack.warnings == "");
        }
        CHECK(loaded(folder + "/s ?." + suffix).samples == "abcd");
        check_every_cut(folder, folder + "/s 10." + suffix);
    }
}

TEST_CASE("slices that do not make a stack") {
    const InScratchFolder here;
    check_refusal("s/*.png", "matches no TIFF or PNG");
    for (const std::string name : {"s/1.png", "s/2.png", "s/4.png"}) write_slice(name, "ab");
    check_words(loaded("s").warnings, {"not evenly numbered", "s/4.png"});
    write_slice("s/3.png", "abc");
    check_refusal("s", "s/3.png has 3 x 1 pixels");
    check_refusal("s", "such as *[0-9].png");
    write_slice("s/overview.tif", "ab");
    check_refusal("s", "choose the slices with a glob");
}

TEST_CASE("slices with a unit") {
    const InScratchFolder here;
    write_slice("s/1.tif", "ab", ", 'spacing': 500, 'unit': 'nm'");
    write_slice("s/2.tif", "cd", ", 'spacing': 0.5, 'unit': 'um'");
    CHECK(loaded("s").warnings == "");
    CHECK(loaded("s").vectors()[2].z == 500);
    write_slice("s/2.tif", "cd", ", 'spacing': 500, 'unit': 'um'");
    check_words(loaded("s").warnings, {"s/2.tif", "in um differs", "in nm"});
    write_slice("s/2.tif", "cd", ", 'spacing': 500");
    check_words(loaded("s").warnings, {"s/2.tif", "no unit"});

    for (const std::string name : {"p/1.png", "p/2.png"}) write_slice(name, "ab", ", 'unit': 'um'");
    check_words(loaded("p").warnings, {"no distance between slices", "1 um", "\"spacing\""});
    CHECK(loaded("p", ", 'spacing': [1, 1, 2]").warnings == "");
}

TEST_CASE("a stack may have more slices than a process may open files") {
    const InScratchFolder here;
    write_slice("one.tif", "ab");
    for (int slice = 0; slice < 200; ++slice) write_file(fmt::format("s{}.tif", slice), read_file("one.tif"));
    write_file("g.json", converter("s*.tif", "all.raw"));
    CHECK(shell("ulimit -n 50 && voxflow run g.json --threads 2").status == 0);
    CHECK(read_file("all.raw").size() == 400);
}

TEST_CASE("a folder of raw slices is told the header that lies in it") {
    const InScratchFolder here;
    write_slice("s/scan.nhdr", "ab");
    check_refusal("s", "give its own name, such as s/scan.nhdr");
}

} // namespace
} // namespace voxflow::test
