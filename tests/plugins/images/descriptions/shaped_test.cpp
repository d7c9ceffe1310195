#include "plugins/images/tiff_files.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("tifffile's axes in any order, with names or without") {
    const InScratchFolder here;
    const auto read = [](const std::string& description, const std::string& reading) {
        TiffFile{.description = description}.write("a.tif", "aabbccddeeff");
        return loaded("a.tif", reading);
    };
    CHECK(read(R"({"axes":"CZYX","low":NaN,"shape":[2,3,1,2]})", ", 'grid': 1").samples == "ddeeff");
    CHECK(read(R"({"shape": [3, 2, 1, 2], "axes": "ZQYX"})", ", 'frame': 1").samples == "bbddff");
    CHECK(read(R"({"shape": [3, 2, 1, 2], "axes": "QCYX"})", ", 'grid': 1").samples == "bbddff");
    CHECK(read(R"({"shape": [2, 1, 3, 1, 2, 1]})", ", 'frame': 1").samples == "ddeeff");
    CHECK(read("shape=(2, 3, 1, 2)", ", 'frame': 1").samples == "ddeeff");
    check_words(read(R"({"shape": [6, 1, 2], "axes": "XYZ"})", "").warnings, {"do not end in YX"});
}

TEST_CASE("tifffile's axes within a page") {
    const InScratchFolder here;
    TiffFile file{.width = 1, .channels = 3, .photometric = PHOTOMETRIC_RGB};
    file.description = R"({"shape": [3, 2, 1, 1, 3], "axes": "ZCYXS"})";
    file.write("a.tif", "aaabbbcccdddeeefff");
    CHECK(loaded("a.tif", ", 'grid': 1").samples == "bdf");
    file.planar = true;
    file.description = R"({"shape": [2, 3, 1, 1], "axes": "CZYX"})";
    file.write("a.tif", "abcdef");
    CHECK(loaded("a.tif", ", 'grid': 1").samples == "def");
    file.description = R"({"shape": [2, 3, 1, 1], "axes": "ZCYX"})";
    file.write("a.tif", "abcdef");
    CHECK(loaded("a.tif", ", 'grid': 1").samples == "be");
    file.description = R"({"shape": [2, 3, 1, 1]})";
    file.write("a.tif", "abcdef");
    CHECK(loaded("a.tif", ", 'planes': 'slices', 'frame': 1").samples == "def");
}

TEST_CASE("several arrays in a file of tifffile") {
    const InScratchFolder here;
    TiffFile{.description = R"({"shape": [1, 2]})"}.write("a.tif", "ab");
    TiffFile{.mode = "a", .description = R"({"shape": [1, 2]})"}.write("a.tif", "cd");
    CHECK(loaded("a.tif").samples == "abcd");
    CHECK(loaded("a.tif").warnings == "");
    TiffFile{.mode = "a", .description = R"({"shape": [2, 1, 2]})"}.write("a.tif", "efgh");
    check_words(loaded("a.tif").warnings, {"3 series are read as one stack"});
    CHECK(loaded("a.tif", ", 'series': 2").samples == "efgh");
    TiffFile{.mode = "a", .width = 3, .description = R"({"shape": [1, 3]})"}.write("a.tif", "xyz");
    check_words(loaded("a.tif").warnings, {"series 0 of 4"});
    CHECK(loaded("a.tif", ", 'series': 3").samples == "xyz");
}

} // namespace
} // namespace voxflow::test
