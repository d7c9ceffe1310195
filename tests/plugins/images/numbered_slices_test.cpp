#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

/// Returns a pipeline that writes so many slices of 3 x 2 bytes.
std::string slice_writer(const std::string& path, int slices, const std::string& reading = "",
                         const std::string& writing = "") {
    write_file("in.raw", arbitrary_bytes(6 * std::size_t(slices)));
    return converter("in.raw", path, fmt::format(", 'type': 'uint8', 'size': [3, 2, {}]{}", slices, reading), writing);
}

TEST_CASE("numbered slices have one width, and are read back as the stack") {
    const InScratchFolder here;
    for (const std::string suffix : {"png", "tif"}) {
        const runtime::Report report = run(slice_writer(suffix + "/deep/s{}." + suffix, 11));
        CHECK(report.node("out").warnings.empty());
        REQUIRE(report.written.size() == 11);
        CHECK(report.written.front() == suffix + "/deep/s00." + suffix);
        CHECK(report.written.back() == suffix + "/deep/s10." + suffix);
        CHECK(loaded(suffix + "/deep").samples == read_file("in.raw"));
    }
}

TEST_CASE("numbered TIFF slices keep the lattice, and PNG slices warn once that they do not") {
    const InScratchFolder here;
    const std::string place = ", 'spacing': [0.5, 0.25, 2], 'origin': [1, 2, 3], 'unit': 'um'";
    run(slice_writer("t/{}.tif", 4, place, ", 'compress': true"));
    const Loaded stack = loaded("t");
    CHECK(stack.lies_at({{{0.5, 0, 0}, {0, 0.25, 0}, {0, 0, 2}, {1, 2, 3}}}));
    CHECK(stack.warnings == "");
    CHECK(run(slice_writer("p/{}.png", 4, place)).node("out").warnings.size() == 1);
}

TEST_CASE("the numbered PNG slices of a mask hold 0 and 255") {
    const InScratchFolder here;
    write_file("in.raw", {"\0\1\2\0", 4});
    run(converter("in.raw", "m/{}.png", ", 'type': 'uint8', 'size': [2, 1, 2], 'kind': 'mask'"));
    CHECK(loaded("m").samples == std::string("\0\xff\xff\0", 4));
}

TEST_CASE("slices of an earlier stack do not join a new one") {
    const InScratchFolder here;
    write_file("s/s_preview.tif", "no slice");
    run(slice_writer("s/s{}.tif", 5));
    run(slice_writer("s/s{}.tif", 7));
    check_words(attempt(slice_writer("s/s{}.tif", 4)).error, {"s4.tif and 2 more", "remove"});
    check_words(attempt(slice_writer("s/s{}.tif", 12)).error, {"s0.tif and 6 more"});
    CHECK(!std::filesystem::exists("s/s00.tif"));
}

} // namespace
} // namespace voxflow::test
