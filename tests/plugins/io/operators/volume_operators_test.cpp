#include "io/volume_formats/dense_file.hpp"
#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

/// The NRRD file that comes of reading this one.
std::string rewritten(const std::string& content, const std::string& reading = "") {
    write_file("in.nrrd", content);
    run(converter("in.nrrd", "out.nrrd", reading));
    return read_file("out.nrrd");
}

const std::string oblique =
    "NRRD0004\ntype: int16\ndimension: 3\nspace: left-posterior-superior\nsizes: 3 2 2\n"
    "space directions: (0.6,0.8,0) (0.8,-0.6,0) (0,0,2.5)\nkinds: domain domain domain\nendian: little\n"
    "encoding: raw\nspace origin: (5,-6,7)\n\n" +
    std::string("\0\0abcdefghijklmnopq\xff\0\0\0\0", 24);

TEST_CASE("any box of a file reads right") {
    const InScratchFolder here;
    Random random(1);
    const Block block =
        block_of(Box::of_size({1500, 9, 5}), SampleType::int32, [&](Index3) { return between(random, -99999, 99999); });
    for (const auto encoding : {plugins::io::Encoding::raw, plugins::io::Encoding::gzip, plugins::io::Encoding::zlib}) {
        File file = File::scratch();
        file.append("head");
        plugins::io::write_dense(Volume::resident(block, Kind::scalar), file, encoding);
        const Volume volume = plugins::io::read_dense(
            std::move(file), {.lattice = {block.box()}, .type = SampleType::int32, .offset = 4, .encoding = encoding});
        for (int round = 0; round < 50; ++round) {
            const Box box = random_box(random, {1700, 20, 20});
            CHECK(same_samples(volume.read(box), block.reframed(box)));
        }
    }
}

TEST_CASE("round trips keep every byte") {
    const InScratchFolder here;
    write_file("a.nrrd", oblique);
    for (const std::string name : {"b.NRRD", "größe 1.nhdr", "b.vdb"})
        for (const std::string compress : {"true", "false"}) {
            run(converter("a.nrrd", name, "", ", 'compress': " + compress));
            run(converter(name, "c.nrrd"));
            CHECK(read_file("c.nrrd") == oblique);
        }
}

TEST_CASE("gzip itself reads what we write, and we what it writes") {
    const InScratchFolder here;
    run(graph("'a': {'op': 'noise', 'size': [300, 100, 50]}, 'b': {'op': 'write_volume', 'in': 'a', 'path': 'a.raw'},"
              "'c': {'op': 'write_volume', 'in': 'a', 'path': 'b.raw.gz'}"));
    CHECK(shell("gzip -dc b.raw.gz | cmp - a.raw && (head -c 999 a.raw | gzip; tail -c +1000 a.raw | gzip -1) > c.gz")
              .status == 0);
    run(converter("c.gz", "c.raw", ", 'size': [300, 100, 50], 'type': 'float32'"));
    CHECK(read_file("c.raw") == read_file("a.raw"));
}

TEST_CASE("headers as programs and people write them") {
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

TEST_CASE("what cannot be read is named") {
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

TEST_CASE("a file cut at any length is refused by name") {
    const InScratchFolder here;
    write_file("a.nrrd", oblique);
    run(converter("a.nrrd", "b.nrrd", "", ", 'compress': true"));
    run(converter("a.nrrd", "c.vdb"));
    for (const std::string name : {"a.nrrd", "b.nrrd", "c.vdb"}) {
        const std::string whole = read_file(name);
        for (std::size_t length = 0; length < whole.size();
             length += (length > 900 && length + 400 < whole.size()) ? 101 : 1) {
            write_file(name, whole.substr(0, length));
            check_words(attempt(converter(name, "out.raw"), {}, 1).error, {name});
        }
    }
    CHECK(listing() == "a.nrrd b.nrrd c.vdb");
}

TEST_CASE("gzip data are checked to their end, whichever frame is read") {
    const InScratchFolder here;
    run(graph("'a': {'op': 'noise', 'size': 64}, 'b': {'op': 'write_volume', 'in': 'a', 'path': 'a.raw.gz'}"));
    check_words(attempt(converter("a.raw.gz", "b.raw", ", 'size': 8, 'type': 'float32'")).error,
                {"a.raw.gz", "hold 1048576"});
    const std::string whole =
        "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 4 4 4 16384\nencoding: gzip\n\n" + read_file("a.raw.gz");
    write_file("a.nrrd", whole);
    check_words(run(converter("a.nrrd", "b.raw")).node("in").warnings.at(0), {"frame 0 of 16384"});
    write_file("a.nrrd", whole.substr(0, whole.size() - 99));
    check_words(attempt(converter("a.nrrd", "b.raw")).error, {"cut short"});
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

TEST_CASE("an sdf's distances follow its spacing") {
    const InScratchFolder here;
    write_file("a.nrrd", oblique);
    run(converter("a.nrrd", "a.vdb", ", 'kind': 'sdf', 'spacing': 1"));
    const auto largest = [](const std::string& spacing) {
        return number(run(graph("'in': {'op': 'read_volume', 'path': 'a.vdb', 'spacing': " + spacing +
                                "}, 'm': {'op': 'measure', 'in': 'in'}")),
                      "m.max");
    };
    CHECK(largest("0.5") == Approx(largest("null") / 2));
}

TEST_CASE("raw samples") {
    const InScratchFolder here;
    write_file("a.bin", "--abcd");
    const std::string layout = ", 'type': 'int16', 'endian': 'big', 'offset': 2, 'size': ";
    CHECK(run(converter("a.bin", "b.raw", layout + "[2, 1, 1]")).node("in").warnings.empty());
    CHECK(read_file("b.raw") == "badc");
    CHECK(run(converter("a.bin", "b.raw", layout + "1")).node("in").warnings.size() == 1);
    check_words(attempt(converter("a.bin", "b.raw", layout + "2")).error, {"a.bin", "byte 18", "holds 6"});
    check_words(faults_in(converter("a.bin", "b.raw")), {"\"size\"", ".nrrd"});
}

} // namespace
} // namespace voxflow::test
