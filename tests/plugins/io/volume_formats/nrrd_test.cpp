#include "support/volume_files.hpp"

#include <bzlib.h>

namespace voxflow::test {
namespace {

const std::string six_bytes = "NRRD0005\ntype: uint8\ndimension: 3\nsizes: 2 1 3\n";

std::string bzipped(std::string bytes) {
    std::string result(bytes.size() + 700, '\0');
    auto size = unsigned(result.size());
    REQUIRE(BZ2_bzBuffToBuffCompress(result.data(), &size, bytes.data(), unsigned(bytes.size()), 1, 0, 0) == BZ_OK);
    return result.substr(0, size);
}

/// Reads a NRRD file with this content, and returns the NRRD file that the volume is then written as.
std::string rewritten(const std::string& content, const std::string& reading = "") {
    write_file("in.nrrd", content);
    run(converter("in.nrrd", "out.nrrd", reading));
    return read_file("out.nrrd");
}

TEST_CASE("NRRD keeps every type and an oblique lattice") {
    const InScratchFolder here;
    check_round_trips("a.nrrd", mirrored_directions, ", 'compress': true");
    check_round_trips("a.nhdr", mirrored_directions);
}

TEST_CASE("NRRD in each encoding") {
    const InScratchFolder here;
    for (const std::string& rest :
         {"bzip2\n\n" + bzipped("abcdef"), "BZ2\n\n" + bzipped("ab") + bzipped("cdef"),
          std::string("hex\n\n6162\r\n636 46566\n"), std::string("ASCII\n\n 97 98,99\r\n+100\t101 102")}) {
        write_file("a.nrrd", six_bytes + "encoding: " + rest);
        CHECK(loaded("a.nrrd").samples == "abcdef");
    }
    write_file("a.nrrd", "NRRD0001\ntype: float\ndimension: 1\nsizes: 2\nencoding: text\n\n-1.5e1 .25\n");
    CHECK(loaded("a.nrrd").samples == packed<float>({-15, 0.25}));
    write_file("a.nrrd", six_bytes + "encoding: ascii\n\n1 2 3 4 5 256");
    check_refusal("a.nrrd", "not a number of type uint8");
    write_file("a.nrrd", six_bytes + "encoding: ascii\n\n1 2 3 4 5 6 7");
    check_refusal("a.nrrd", "hold 7");
}

TEST_CASE("NRRD with its samples in several files") {
    const InScratchFolder here;
    std::filesystem::create_directory("scan");
    write_file("scan/part 08", "-ab");
    write_file("scan/part 09", "-cd");
    write_file("scan/part 10", "-ef");
    const auto write_header = [](const std::string& files, const std::string& encoding = "raw") {
        write_file("scan/a.nhdr", six_bytes + "byte skip: 1\nencoding: " + encoding + "\ndata file: " + files);
    };
    write_header("part %02d 8 10 1\n");
    CHECK(loaded("scan/a.nhdr").samples == "abcdef");
    write_header("part %02d 10 8 -1 2\n");
    CHECK(loaded("scan/a.nhdr").samples == "efcdab");
    write_header("LIST\r\npart 09\r\npart 08\r\npart 10\r\n\r\n");
    CHECK(loaded("scan/a.nhdr").samples == "cdabef");
    check_every_cut("scan/a.nhdr", "scan/part 08");

    write_header("part %02d 8 9 1\n");
    check_refusal("scan/a.nhdr", "call for 3 data files");
    write_header("part %02d 9 11 1\n");
    check_refusal("scan/a.nhdr", "part 11");
    write_header("part %02d 8 10 0\n");
    check_refusal("scan/a.nhdr", "steps of 0");

    REQUIRE(shell("gzip scan/part*").status == 0);
    write_header("part %02d.gz 8 10 1\n", "gzip");
    CHECK(loaded("scan/a.nhdr").samples == "abcdef");
    check_every_cut("scan/a.nhdr", "scan/part 09.gz");
}

TEST_CASE("each data file of a NRRD header counts as an input") {
    const InScratchFolder here;
    for (const char* name : {"1.raw", "2.raw", "3.raw"}) write_file(name, "ab");
    write_file("a.nhdr", six_bytes + "encoding: raw\ndata file: %d.raw 1 3 1\n");
    check_words(attempt(converter("a.nhdr", "2.nhdr")).error, {"also replace 2.raw"});
}

TEST_CASE("a NRRD series whose frames come first") {
    const InScratchFolder here;
    write_file("a.nrrd",
               "NRRD0005\ntype: uint8\ndimension: 4\nspace: LPS\nsizes: 3 2 1 2\nkinds: list domain domain domain\n"
               "space directions: none (2,0,0) (0,1,0) (0,0,1)\nencoding: raw\n\nabcdefghijkl");
    CHECK(loaded("a.nrrd", ", 'frame': 1").samples == "behk");
    CHECK(loaded("a.nrrd").samples == "adgj");
    check_words(loaded("a.nrrd").warnings, {"frame 0 of 3"});
    check_refusal("a.nrrd", "no frame 3", ", 'frame': 3");
}

TEST_CASE("encoded NRRD cut at any length is refused") {
    const InScratchFolder here;
    for (const std::string& rest :
         {"bzip2\n\n" + bzipped("abcdef"), std::string("hex\n\n616263646566"), std::string("ascii\n\n1 2 3 4 5 6")}) {
        write_file("a.nrrd", six_bytes + "encoding: " + rest);
        check_every_cut("a.nrrd", "a.nrrd");
    }
}

TEST_CASE("NRRD headers as programs and people write them") {
    const InScratchFolder here;
    check_words(rewritten("NRRD0001\r\n# note\r\nType: Unsigned Short\r\ndimension: 2\r\nsizes: 2 1\r\nspacings: 0.5 "
                          "3\r\nwho:=me\r\ncontent: \r\n"
                          "endian: BIG\r\nencoding: RAW\r\n\r\nabcd"),
                {"uint16", "sizes: 2 1 1", "(0.5,0,0) (0,3,0) (0,0,1)", "\n\nbadc"});
    write_file("data file.bin", "title\nskipped xyz");
    for (const char* skip : {"line skip: 1\nbyte skip: 8", "byteskip: -1"})
        CHECK(rewritten(fmt::format("NRRD0005\ntype: uint8\ndimension: 1\nsizes: 3\nnote:={:9999}\nencoding: "
                                    "raw\n{}\nData File: data file.bin \n",
                                    "", skip))
                  .ends_with("\n\nxyz"));
    const std::string series = "NRRD0004\ntype: uchar\ndimension: 4\nspace: RAS\nsizes: 1 1 2 3\nspace directions: "
                               "(1,0,0) (0,2,0) (0,0,3) none\n"
                               "space origin: (1,2,3)\nencoding: raw\nbyte skip: 1\n\n-abcdef";
    check_words(rewritten(series, ", 'frame': 1"), {"left-posterior", "(-1,0,0) (0,-2,0) (0,0,3)", "(-1,-2,3)\n\ncd"});
    check_words(rewritten(series, ", 'space': 'RAS', 'spacing': 4"),
                {"right-anterior", "(4,0,0) (0,4,0) (0,0,4)", "(1,2,3)\n\nab"});
    check_words(attempt(converter("in.nrrd", "out.nrrd", ", 'frame': 3")).error, {"in.nrrd", "frame 3"});
    CHECK(rewritten(series, ", 'kind': 'mask'").ends_with("\n\n\1\1"));
}

TEST_CASE("what NRRD cannot give is named") {
    const InScratchFolder here;
    const std::string start = "NRRD0004\ntype: uint8\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"<html>", "not a NRRD"},
        {start + "dimension: 3\nsizes: 1 1 3\nkinds: domain domain RGB-color\nencoding: raw\n\nabc",
         "3 values for each voxel"},
        {start + "dimension: 3\nsizes: 1024 1024 1024\nencoding: raw\n\nabc",
         "promises 1073741824 bytes of samples, but the file holds 3"},
        {start + "dimension: 3\nsizes: 99999 99999 99999\nencoding: gzip\n\nabc", "cannot hold"},
        {start + "dimension: 1\nsizes: 4000000000\nencoding: raw\n\nabc", "limit"},
        {start + "dimension: 1\nsizes: 3\nencoding: gzip\n\nabc", "no gzip data"},
        {start + "dimension: 1\nsizes: 3\nencoding: hex\n\naabbxx", "hexadecimal"},
        {start + "dimension: 3\nsizes: 3 1 1\nkinds: RGB-color domain domain\nencoding: raw\n\nabc",
         "3 values for each voxel"},
        {start + "dimension: 1\nsizes: 3\nencoding: raw\ndata file: gone.raw\n", "gone.raw"},
        {start + "dimension: 1\nsizes: " + std::string(100000, 'x') + "\n\n", "line 4"},
        {start + "dimension: 1\nsizes: many\n\n", "size"},
        {start + "dimension: 1\nsizes: 3\nencoding: raw\ndata file: a%d%n 1 3 1\n", "one conversion"}};
    for (const auto& one : cases) {
        write_file("bad.nrrd", one.first);
        check_words(attempt(converter("bad.nrrd", "out.raw")).error, {"bad.nrrd", one.second});
    }
}

TEST_CASE("a detached header's samples replace an input only together with its header") {
    const InScratchFolder here;
    write_file("a.raw", "abcd");
    check_words(attempt(converter("a.raw", "a.nhdr", ", 'size': 1, 'type': 'int32', 'endian': 'big'")).error,
                {"also replace a.raw"});
    CHECK(listing() == "a.raw");
    run(converter("a.raw", "b.nhdr", ", 'size': 1, 'type': 'int32', 'endian': 'big'"));
    run(converter("b.nhdr", "b.nhdr"));
    CHECK(read_file("b.raw") == "dcba");
}

TEST_CASE("interleaved NRRD frames in several data files") {
    const InScratchFolder here;
    write_file("1.raw", "abcdef");
    write_file("2.raw", "ghijkl");
    write_file("a.nhdr", "NRRD0005\ntype: uint8\ndimension: 4\nsizes: 3 2 1 2\nkinds: list domain domain domain\n"
                         "encoding: raw\ndata file: %d.raw 1 2 1\n");
    CHECK(loaded("a.nhdr", ", 'frame': 2").samples == "cfil");
}

TEST_CASE("NRRD with bytes to skip before encoded samples") {
    const InScratchFolder here;
    write_file("data", "preamble abcdef");
    REQUIRE(shell("gzip data").status == 0);
    for (const std::string& rest :
         {"-1\nencoding: gzip\n\n" + read_file("data.gz"), "-1\nencoding: bzip2\n\n" + bzipped("--abcdef"),
          std::string("3\nencoding: hex\n\nxyz616263646566"),
          std::string("3\nencoding: ascii\n\nxyz97 98 99 100 101 102")}) {
        write_file("a.nrrd", six_bytes + "byte skip: " + rest);
        CHECK(loaded("a.nrrd").samples == "abcdef");
    }
    write_file("a.nrrd", six_bytes + "byte skip: -1\nencoding: bzip2\n\n" + bzipped("abcde"));
    check_refusal("a.nrrd", "hold 5");
}

TEST_CASE("NRRD text with numbers that are not written as their type would be") {
    const InScratchFolder here;
    const auto write_text = [](const std::string& type, int count, const std::string& text) {
        write_file("a.nrrd",
                   fmt::format("NRRD0001\ntype: {}\ndimension: 1\nsizes: {}\nencoding: text\n\n{}", type, count, text));
    };
    write_text("float", 7, "1e-50 -1e-50 1e-40 1e50 -1e50 -1.#INF00 3.4028235e38");
    CHECK(loaded("a.nrrd").samples == packed<float>({0, -0.F, 1e-40F, INFINITY, -INFINITY, -INFINITY, 3.4028235e38F}));
    write_text("double", 2, "1e-400 1e400");
    CHECK(loaded("a.nrrd").samples == packed<double>({0, INFINITY}));
    write_text("uint32", 3, "7.0 1e+06 -0");
    CHECK(loaded("a.nrrd").samples == packed<std::uint32_t>({7, 1000000, 0}));
    for (const char* text : {"7.5", "-1", "1e10", "nan", "1e"}) {
        write_text("uint32", 1, text);
        check_refusal("a.nrrd", "not a number of type uint32");
    }
}

} // namespace
} // namespace voxflow::test
