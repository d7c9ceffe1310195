#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

const std::string three_slices = "NDims = 3\nDimSize = 2 1 3\nElementType = MET_UCHAR\n";

TEST_CASE("MetaImage keeps every type and an oblique lattice") {
    const InScratchFolder here;
    for (const std::string name : {"a.mha", "LIST 1.MHD"})
        for (const std::string compress : {"true", "false"})
            check_round_trips(name, mirrored_directions, ", 'compress': " + compress);
    check_words(attempt(converter("a.mha", "100%.mhd")).error, {"100%.mhd", "cannot name"});
}

TEST_CASE("MetaImage headers as programs and people write them") {
    const InScratchFolder here;
    write_file("a.mha",
               "\xef\xbb\xbf# a note\r\nobjecttype=image\r\n\r\nNDIMS = 2\r\nDimSize =\t2  1\r\nWho = me\r\n"
               "ElementSize = 0.5 3\r\nPosition = 1 2\r\nOrientation = 0 1 -1 0\r\nElementType = met_ushort\r\n"
               "ElementByteOrderMSB = TRUE\r\nElementDataFile = Local\r\nabcd");
    const Loaded flat = loaded("a.mha");
    CHECK(flat.samples == "badc");
    CHECK(flat.lies_at({{{0, 0.5, 0}, {-3, 0, 0}, {0, 0, 1}, {1, 2, 0}}}));
    CHECK(loaded("a.mha", ", 'space': 'ras'").lies_at({{{0, -0.5, 0}, {3, 0, 0}, {0, 0, 1}, {-1, -2, 0}}}));

    write_file("a.mha", three_slices + "BinaryData = False\nElementDataFile = LOCAL\n97 98\n99 100\n101 102\n");
    CHECK(loaded("a.mha").samples == "abcdef");
    write_file("a.mha", "NDims = 4\nDimSize = 2 1 1 3\nElementType = MET_CHAR\nElementDataFile = LOCAL\nabcdef");
    CHECK(loaded("a.mha", ", 'frame': 2").samples == "ef");
    check_words(loaded("a.mha").warnings, {"frame 0 of 3"});
}

TEST_CASE("MetaImage with its samples in other files") {
    const InScratchFolder here;
    write_file("all of it.bin", "---abcdef");
    for (const std::string name : {"s1", "s2", "s3"}) write_file(name, name);
    const std::vector<std::pair<std::string, std::string>> cases{
        {"HeaderSize = 3\nElementDataFile = all of it.bin", "abcdef"},
        {"ElementDataFile = all of it.bin\nHeaderSize = -1\n", "abcdef"},
        {"ElementDataFile = s%d 1 3 1\n", "s1s2s3"},
        {"ElementDataFile = LIST 2D\ns3\ns1\ns2\n", "s3s1s2"}};
    for (const auto& one : cases) {
        write_file("a.mhd", three_slices + one.first);
        CHECK(loaded("a.mhd").samples == one.second);
    }
}

TEST_CASE("what MetaImage cannot give is named") {
    const InScratchFolder here;
    const std::vector<std::pair<std::string, std::string>> cases{
        {"ElementNumberOfChannels = 4", "4 values for each voxel"},
        {"ElementType = MET_STRING", "MET_STRING"},
        {"ObjectType = Tube", "Tube"},
        {"NDims = 5", "5 axes"},
        {"DimSize = 2 0 3", "line 4: DimSize cannot be 0"},
        {"DimSize = 2 1 99999999999", "limit"},
        {"ElementSpacing = 1,1,1", "line 4: ElementSpacing must be 3"},
        {"CompressedData = maybe", "True or False"},
        {"CompressedData = True", "damaged"},
        {"just words", "line 4"}};
    for (const auto& one : cases) {
        write_file("a.mha", three_slices + one.first + "\nElementDataFile = LOCAL\nabcdef");
        check_refusal("a.mha", one.second);
    }
}

TEST_CASE("a user's own key does not take the place of MetaImage's") {
    const InScratchFolder here;
    write_file("a.mha", "NDims = 3\nDimSize = 1 1 1\nOffset = 1 2 3\norigin = 0 0 0\nElementType = "
                        "MET_UCHAR\nElementDataFile = LOCAL\na");
    CHECK(loaded("a.mha").vectors()[3] == Vec3{1, 2, 3});
}

TEST_CASE("MetaImage cut at any length is refused") {
    const InScratchFolder here;
    write_sample_nrrd("a.nrrd", SampleType::uint8, mirrored_directions);
    run(converter("a.nrrd", "a.mha"));
    run(converter("a.nrrd", "b.mha", "", ", 'compress': true"));
    run(converter("a.nrrd", "c.mhd"));
    check_every_cut("a.mha", "a.mha");
    check_every_cut("b.mha", "b.mha");
    check_every_cut("c.mhd", "c.raw");
    // The header's last line is whole even without its line feed.
    check_every_cut("c.mhd", "c.mhd", 1);
}

TEST_CASE("of MetaImage's names for the origin, the one that MetaIO takes prevails") {
    const InScratchFolder here;
    std::string fields;
    double place = 0;
    for (const std::string key : {"Position", "Offset", "Origin", "ImagePosition"}) {
        ++place;
        fields.insert(0, fmt::format("{} = {} 8 9\n", key, place));
        write_file("a.mha", three_slices + fields + "ElementDataFile = LOCAL\nabcdef");
        CHECK(loaded("a.mha").vectors()[3] == Vec3{place, 8, 9});
    }
}

TEST_CASE("MetaImage with more numbers than it has axes") {
    const InScratchFolder here;
    const std::string flat = "NDims = 2\nElementType = MET_UCHAR_ARRAY\nElementSpacing = 2 3 4\nOffset = 5 6 7 mm\n"
                             "TransformMatrix = 0 1 0 -1 0 0 0 0 1\n";
    write_file("a.mha", flat + "DimSize = 2 1 1\nElementDataFile = LOCAL\nab");
    CHECK(loaded("a.mha").lies_at({{{0, 2, 0}, {-3, 0, 0}, {0, 0, 1}, {5, 6, 0}}}));
    CHECK(loaded("a.mha").warnings == "");
    write_file("a.mha", flat + "DimSize = 2 1 3\nElementDataFile = LOCAL\nabcdef");
    CHECK(loaded("a.mha").samples == "ab");
    check_words(loaded("a.mha").warnings, {"DimSize", "correct NDims"});
}

TEST_CASE("a MetaImage pattern may leave out its numbers") {
    const InScratchFolder here;
    for (const std::string name : {"s0", "s1", "s2", "s3", "s4"}) write_file(name, name);
    write_file("my%20data", "abcdef");
    const std::vector<std::pair<std::string, std::string>> cases{
        {"s%d", "s1s2s3"}, {"s%d 0", "s0s1s2"}, {"s%d 2 4", "s2s3s4"}, {"s%d 4 0", "s4s2s0"}, {"my%20data", "abcdef"}};
    for (const auto& one : cases) {
        write_file("a.mhd", three_slices + "ElementDataFile = " + one.first);
        CHECK(loaded("a.mhd").samples == one.second);
    }
    write_file("a.mhd", three_slices + "ElementDataFile = s%d 1 4");
    check_refusal("a.mhd", "give the step");
}

TEST_CASE("MetaImage's function from samples to intensities gets a warning") {
    const InScratchFolder here;
    write_file("a.mha", three_slices + "ElementToIntensityFunctionOffset = -1024\nElementDataFile = LOCAL\nabcdef");
    CHECK(loaded("a.mha").samples == "abcdef");
    check_words(loaded("a.mha").warnings, {"calculate", "a * 1 + -1024"});
}

} // namespace
} // namespace voxflow::test
