#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("a data file that was compressed after its header was written") {
    const InScratchFolder here;
    const std::string meta = "NDims = 2\nDimSize = 2 2\nElementType = MET_UCHAR\n";
    const std::string nrrd = "NRRD0005\ntype: uint8\ndimension: 2\nsizes: 2 2\nencoding: raw\n";
    write_file("a", "--abcd");
    write_file("s1", "ab");
    write_file("s2", "cd");
    REQUIRE(shell("gzip a s2 && cp a.gz b.Z").status == 0);
    const std::vector<std::pair<std::string, std::string>> headers{
        {"a.mhd", meta + "HeaderSize = 2\nElementDataFile = a"},
        {"a.mhd", meta + "HeaderSize = -1\nElementDataFile = b"},
        {"a.mhd", meta + "HeaderSize = 2\nElementDataFile = a.gz"},
        {"a.mhd", meta + "ElementDataFile = s%d 1 2 1"},
        {"a.nhdr", nrrd + "byte skip: 2\ndata file: a"},
        {"a.nhdr", nrrd + "byte skip: -1\ndata file: LIST\ns1\ns2"}};
    for (const auto& header : headers) {
        INFO(header.second);
        write_file(header.first, header.second);
        CHECK(loaded(header.first).samples == "abcd");
    }

    write_file("a.mhd", meta + "ElementDataFile = b");
    write_file("b.Z", "\x1f\x9d\x90 and more");
    check_words(attempt(converter("a.mhd", "out.raw")).error, {"b.Z", "gunzip"});
    write_file("b", "wxyz");
    CHECK(loaded("a.mhd").samples == "wxyz");
}

} // namespace
} // namespace voxflow::test
