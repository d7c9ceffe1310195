#include "plugins/images/tiff_files.hpp"

namespace voxflow::test {
namespace {

namespace fs = std::filesystem;

std::string ome_image(const std::string& sizes, const std::string& runs) {
    return fmt::format("<Image><Pixels SizeX='1' SizeY='1' {}>{}</Pixels></Image>", sizes, runs);
}

std::string ome_xml(const std::string& body, const std::string& uuid = "") {
    return fmt::format("<?xml version='1.0'?><!-- <Pixels SizeZ='9'> --><OME UUID='{}'>{}</OME>", uuid, body);
}

/// Writes a page of one pixel for each letter.
void write_ome(const std::string& path, const std::string& xml, const std::string& letters) {
    TiffFile{.width = 1, .description = xml}.write(path, letters);
}

/// Returns the runs of a set whose file number n is called `fn.ome.tif`, and starts at that index along an axis.
std::string runs_in_files(int count, char axis, bool with_names = true) {
    std::string runs;
    for (int file = 0; file < count; ++file)
        runs += fmt::format("<TiffData First{}='{}'><UUID {}>urn:uuid:{}</UUID></TiffData>", axis, file,
                            with_names ? fmt::format("FileName='f{}.ome.tif'", file) : "", file);
    return runs;
}

/// Writes a set into the folder `s`, in which each file has the whole description.
void write_ome_set(const std::string& body, const std::vector<std::string>& letters) {
    fs::create_directory("s");
    for (std::size_t file = 0; file < letters.size(); ++file)
        write_ome(fmt::format("s/f{}.ome.tif", file), ome_xml(body, fmt::format("urn:uuid:{}", file)), letters[file]);
}

TEST_CASE("OME planes lie where TiffData says, in every order of the axes") {
    const InScratchFolder here;
    Random random(3);
    std::string order = "CTZ";
    do {
        std::map<char, int> sizes{{'C', 2}, {'Z', 3}, {'T', 2}};
        const auto index_along = [&](char axis, int image) {
            for (const char faster : order.substr(0, order.find(axis))) image /= sizes[faster];
            return image % sizes[axis];
        };
        // Runs of random lengths lie in the file back to front.
        std::string runs, pages, expected;
        for (int end = 12; end > 0;) {
            const int first = between(random, std::max(end - 3, 0), end - 1);
            runs += fmt::format("<TiffData IFD='{}' FirstC='{}' FirstZ='{}' FirstT='{}' {}/>", pages.size(),
                                index_along('C', first), index_along('Z', first), index_along('T', first),
                                end - first > 1 ? fmt::format("PlaneCount='{}'", end - first) : "");
            for (int image = first; image < end; ++image) pages += char('a' + image);
            end = first;
        }
        for (int image = 0; image < 12; ++image)
            if (index_along('C', image) == 1 && index_along('T', image) == 0) expected += char('a' + image);
        write_ome("a.tif", ome_xml(ome_image("SizeC='2' SizeZ='3' SizeT='2' DimensionOrder='XY" + order + "'", runs)),
                  pages);
        const Loaded stack = loaded("a.tif", ", 'grid': 1, 'frame': 0");
        CHECK(stack.samples == expected);
        CHECK(stack.warnings == "");
    } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("the defaults of TiffData, and planes that it lacks") {
    const InScratchFolder here;
    const auto write = [](const std::string& runs, const std::string& pages) {
        write_ome("a.tif", ome_xml(ome_image("SizeZ='3'", runs)), pages);
        return "a.tif";
    };
    CHECK(loaded(write("<TiffData/>", "abc")).samples == "abc");
    CHECK(loaded(write("<TiffData IFD='2' FirstZ='1'/><TiffData/>", "abc")).samples == "acc");
    CHECK(loaded(write("<TiffData IFD='1' NumPlanes='3'/>", "abcd")).samples == "bcd");
    check_words(loaded("a.tif").warnings, {"only 3 of its 4 pages"});
    CHECK(loaded(write("<TiffData/>", "abcd")).samples == "abcd");
    CHECK(loaded(write("<TiffData PlaneCount='3'/>", "ab")).samples == "ab");
    check_words(loaded("a.tif").warnings, {"only slices 0 to 1", "slice 2 of 3 is missing"});
    check_refusal(write("<TiffData IFD='0'/><TiffData IFD='1' FirstZ='2'/>", "ab"), "slice 1 of 3 is missing");

    write_ome("a.tif",
              "<o:OME xmlns:o='o'><o:Image><o:Pixels SizeZ = '2'><o:TiffData IFD='1'/>"
              "<o:TiffData IFD='0' FirstZ='1'/></o:Pixels></o:Image></o:OME>",
              "ab");
    CHECK(loaded("a.tif").samples == "ba");
    write_ome("a.tif", "<OME><Image><Pixels SizeZ='2'><TiffData IFD='1'/><Tiff", "ab");
    check_words(loaded("a.tif").warnings, {"damaged"});
}

TEST_CASE("OME series are no slices") {
    const InScratchFolder here;
    write_ome("a.tif",
              ome_xml(ome_image("", "<TiffData IFD='2'/>") + ome_image("", "<MetadataOnly/>") +
                      ome_image("SizeZ='2' PhysicalSizeZ='7'", "<TiffData PlaneCount='2'/>")),
              "abc");
    CHECK(loaded("a.tif").samples == "c");
    check_words(loaded("a.tif").warnings, {"series 0 of 2", "\"series\""});
    CHECK(loaded("a.tif", ", 'series': 0").warnings == "");
    CHECK(loaded("a.tif", ", 'series': 1").samples == "ab");
    CHECK(loaded("a.tif", ", 'series': 1").vectors()[2].z == 7);
    check_refusal("a.tif", "no series 2", ", 'series': 2");
}

TEST_CASE("OME counts each colour as a channel") {
    const InScratchFolder here;
    TiffFile{.width = 1,
             .channels = 3,
             .photometric = PHOTOMETRIC_RGB,
             .description =
                 ome_xml(ome_image("SizeC='3' SizeZ='2'", "<TiffData IFD='1'/><TiffData IFD='0' FirstZ='1'/>"))}
        .write("a.tif", "aaabbb");
    CHECK(loaded("a.tif").samples == "ba");
}

TEST_CASE("an OME set is read once, from any of its files, a glob or its folder") {
    const InScratchFolder here;
    for (const bool with_names : {false, true}) {
        write_ome_set(ome_image("SizeZ='3'", runs_in_files(3, 'Z', with_names)), {"a", "b", "c"});
        for (const std::string path : {"s/f0.ome.tif", "s/f2.ome.tif", "./s", "s/*.tif"}) {
            CHECK(loaded(path).samples == "abc");
            CHECK(loaded(path).warnings == "");
        }
    }
    CHECK(located_tiff("s/f1.ome.tif").files_of_set == std::vector<std::string>{"s/f0.ome.tif", "s/f2.ome.tif"});
    CHECK(loaded("s/f[12].ome.tif").samples == "bc");
    check_words(loaded("s/f[12].ome.tif").warnings, {"only slices 1 to 2", "not among the files given"});

    fs::rename("s/f0.ome.tif", "s/z.tif");
    fs::rename("s/f1.ome.tif", "s/f0.ome.tif");
    for (const std::string path : {"s/z.tif", "s/f0.ome.tif", "s"}) CHECK(loaded(path).samples == "abc");
    fs::copy("s/z.tif", "s/z copy.tif");
    check_refusal("s", "if it is a copy");
}

TEST_CASE("an OME set that lacks files") {
    const InScratchFolder here;
    write_ome_set(ome_image("SizeZ='3'", runs_in_files(3, 'Z')), {"a", "b"});
    check_refusal("s/f0.ome.tif", "f2.ome.tif");
    check_words(loaded("s").warnings, {"only slices 0 to 1", "f2.ome.tif"});
    write_ome("s/f2.ome.tif", ome_xml("", "urn:uuid:stranger"), "x");
    check_refusal("s/f0.ome.tif", "f2.ome.tif");
    fs::copy("s/f1.ome.tif", "alone.tif");
    CHECK(loaded("alone.tif").samples == "b");
    check_words(loaded("alone.tif").warnings, {"only slices 1 to 1"});
}

TEST_CASE("an OME set whose files all have the first one's UUID") {
    const InScratchFolder here;
    for (int file = 0; file < 3; ++file)
        write_ome(fmt::format("f{}.ome.tif", file),
                  ome_xml(ome_image("SizeZ='3'", runs_in_files(3, 'Z')), "urn:uuid:0"),
                  std::string(1, char('a' + file)));
    CHECK(loaded("f1.ome.tif").samples == "abc");
}

TEST_CASE("the file that is named tells which channel or series of its set is read") {
    const InScratchFolder here;
    write_ome_set(ome_image("SizeZ='2' SizeC='2' DimensionOrder='XYZCT'", runs_in_files(2, 'C')), {"ab", "cd"});
    CHECK(loaded("s/f1.ome.tif").samples == "cd");
    check_words(loaded("s/f1.ome.tif").warnings, {"channel 1 of 2"});
    CHECK(loaded("s/f1.ome.tif", ", 'grid': 0").samples == "ab");
    CHECK(loaded("s").samples == "ab");
    write_ome_set(ome_image("SizeZ='2'", "<TiffData><UUID>urn:uuid:0</UUID></TiffData>") +
                      ome_image("SizeZ='2'", "<TiffData><UUID>urn:uuid:1</UUID></TiffData>"),
                  {"ab", "cd"});
    CHECK(loaded("s/f1.ome.tif").samples == "cd");
    CHECK(loaded("s", ", 'series': 1").samples == "cd");
}

TEST_CASE("OME files that leave their description to a companion") {
    const InScratchFolder here;
    write_ome_set("<BinaryOnly MetadataFile='set.companion.ome' UUID='urn:uuid:c'/>", {"a", "b", "c"});
    check_words(loaded("s/f1.ome.tif").warnings, {"set.companion.ome", "missing"});
    write_file("s/set.companion.ome", ome_xml(ome_image("SizeZ='3'", runs_in_files(3, 'Z')), "urn:uuid:c"));
    for (const std::string path : {"s/f1.ome.tif", "s/set.companion.ome", "s", "s/*.tif"}) {
        CHECK(loaded(path).samples == "abc");
        CHECK(loaded(path).warnings == "");
    }
}

TEST_CASE("the cache sees a change in another file of an OME set") {
    const InScratchFolder here;
    const std::string body = ome_image("SizeZ='2'", runs_in_files(2, 'Z'));
    write_ome_set(body, {"a", "b"});
    write_file("g.json",
               graph("'in': {'op': 'read_volume', 'path': 's/f0.ome.tif'}, 'it': {'op': 'histogram', 'in': 'in'}, "
                     "'out': {'op': 'write_table', 'in': 'it', 'path': 'a.csv'}"));
    const auto report = [] { return shell("voxflow run g.json --cache kept --report r.json && cat r.json").out; };
    report();
    check_words(report(), {"cached"});
    fs::remove("s/f1.ome.tif");
    write_ome("s/f1.ome.tif", ome_xml(body + " ", "urn:uuid:1"), "z");
    CHECK(report().find("cached") == std::string::npos);
}

} // namespace
} // namespace voxflow::test
