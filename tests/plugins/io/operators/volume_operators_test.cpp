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

TEST_CASE("a spacing or a unit that leaves the unit in doubt gets a warning") {
    const InScratchFolder here;
    write_file("a.nrrd", "NRRD0005\ntype: uint8\ndimension: 1\nsizes: 1\nspacings: 5\nunits: um\nencoding: raw\n\na");
    const auto check = [](const std::string& reading, const std::string& unit, bool warned) {
        INFO(reading);
        const Loaded volume = loaded("a.nrrd", reading);
        check_words(volume.header, {"space units: \"" + unit});
        CHECK(volume.warnings.empty() != warned);
    };
    check(", 'spacing': [5, 5, 20]", "um", false);
    check(", 'unit': 'micron'", "um", false);
    check(", 'spacing': 0.005, 'unit': 'mm'", "mm", false);
    check(", 'spacing': 0.005", "um", true);
    check(", 'unit': 'mm'", "mm", true);
}

TEST_CASE("an option that the format does not follow is not passed over in silence") {
    const InScratchFolder here;
    write_file("a.nrrd", oblique);
    for (const std::string name : {"b.nrrd", "b.mha", "b.nii", "b.vdb", "b.raw"}) {
        INFO(name);
        run(converter("a.nrrd", name));
        const std::string layout = name == "b.raw" ? ", 'size': [3, 2, 2], 'type': 'int16'" : "";
        CHECK(loaded(name, layout + ", 'series': 0, 'frame': 0, 'grid': 0").warnings == "");
        check_refusal(name, "no series 1", layout + ", 'series': 1");
        check_words(loaded(name, layout + ", 'planes': 'slices'").warnings, {name, "\"planes\""});
        if (name != "b.nii") check_words(loaded(name, layout + ", 'form': 'sform'").warnings, {name, "\"form\""});
        if (name != "b.vdb") check_words(loaded(name, layout + ", 'grid': 1").warnings, {name, "\"grid\""});
    }
}

} // namespace
} // namespace voxflow::test
