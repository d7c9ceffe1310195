#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

const std::string oblique =
    "NRRD0004\ntype: int16\ndimension: 3\nspace: left-posterior-superior\nsizes: 3 2 2\n"
    "space directions: (0.6,0.8,0) (0.8,-0.6,0) (0,0,2.5)\nkinds: domain domain domain\nendian: little\n"
    "encoding: raw\nspace origin: (5,-6,7)\n\n" +
    std::string("\0\0abcdefghijklmnopq\xff\0\0\0\0", 24);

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
