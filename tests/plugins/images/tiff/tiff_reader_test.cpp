#include "plugins/images/tiff_files.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("TIFF in strips and tiles, of either byte order and size of offsets, compressed or not") {
    const InScratchFolder here;
    const std::string samples = arbitrary_bytes(37 * 20 * 3 * 2);
    for (const char* mode : {"wl", "wb", "w8l", "w8b"})
        for (const int tile : {0, 16})
            for (const int compression :
                 {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS}) {
                TiffFile{.mode = mode, .width = 37, .height = 20, .bits = 16, .compression = compression, .tile = tile}
                    .write("a.tif", samples);
                const Loaded stack = loaded("a.tif");
                check_words(stack.header, {"uint16", "sizes: 37 20 3"});
                CHECK(stack.samples == samples);
            }
}

TEST_CASE("TIFF pixels that are not plain numbers") {
    const InScratchFolder here;
    TiffFile{.width = 3, .height = 2, .bits = 1}.write("a.tif", "\xa0\x60");
    CHECK(loaded("a.tif").samples == packed<std::uint8_t>({1, 0, 1, 0, 1, 1}));
    TiffFile{.bits = 12}.write("a.tif", "\x12\x3a\xbc");
    CHECK(loaded("a.tif").samples == packed<std::uint16_t>({0x123, 0xabc}));
    TiffFile{.channels = 3, .photometric = PHOTOMETRIC_RGB}.write("a.tif", packed<std::uint8_t>({255, 0, 0, 9, 9, 9}));
    CHECK(loaded("a.tif").samples == packed<std::uint8_t>({54, 9}));
    check_words(loaded("a.tif").warnings, {"read as grey"});
    const auto palette = [](TIFF* tiff, int) {
        std::array<std::uint16_t, 2> red{0xffff, 0}, green{0xffff, 0xffff}, blue{0xffff, 0};
        TIFFSetField(tiff, TIFFTAG_COLORMAP, red.data(), green.data(), blue.data());
    };
    TiffFile{.bits = 1, .photometric = PHOTOMETRIC_PALETTE, .more_fields = palette}.write("a.tif", "\x80");
    CHECK(loaded("a.tif").samples == packed<std::uint8_t>({182, 255}));
    check_words(loaded("a.tif").warnings, {"kind=labels"});
    CHECK(loaded("a.tif", ", 'kind': 'labels'").samples == packed<std::uint8_t>({1, 0}));
    CHECK(loaded("a.tif", ", 'kind': 'labels'").warnings == "");
}

TEST_CASE("the spacing of a TIFF stack") {
    const InScratchFolder here;
    int unit = RESUNIT_CENTIMETER;
    TiffFile file{.more_fields = [&](TIFF* tiff, int) {
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 100.0);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 4.0);
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, unit);
    }};
    file.write("a.tif", "abcd");
    CHECK(loaded("a.tif").lies_at({{{0.1, 0, 0}, {0, 2.5, 0}, {0, 0, 1}, {}}}));
    check_words(loaded("a.tif").warnings, {"no distance between slices"});
    CHECK(loaded("a.tif", ", 'spacing': 2, 'unit': 'mm'").warnings == "");
    unit = RESUNIT_NONE;
    file.description = "ImageJ=1.53t\nimages=2\nslices=2\nunit=micron\nspacing=0.5\nzorigin=4\n";
    file.write("a.tif", "abcd");
    CHECK(loaded("a.tif").lies_at({{{0.01, 0, 0}, {0, 0.25, 0}, {0, 0, 0.5}, {0, 0, -2}}}));
    file.description += "zunit=mm\n";
    file.write("a.tif", "abcd");
    CHECK(loaded("a.tif").vectors()[2].z == 500);
}

TEST_CASE("one channel and frame of a hyperstack") {
    const InScratchFolder here;
    TiffFile{.width = 1, .description = "ImageJ=1.53t\nimages=8\nchannels=2\nslices=2\nframes=2\n"}.write("a.tif",
                                                                                                          "abcdefgh");
    CHECK(loaded("a.tif").samples == "ac");
    check_words(loaded("a.tif").warnings, {"channel 0 of 2", "frame 0 of 2"});
    CHECK(loaded("a.tif", ", 'grid': 1, 'frame': 1").samples == "fh");
    check_refusal("a.tif", "no channel \"2\"", ", 'grid': 2");
    check_refusal("a.tif", "no frame 2", ", 'frame': 2");

    TiffFile{.width = 1,
             .description = R"(<OME xmlns="o"><Image><Pixels DimensionOrder="XYZCT" SizeC="2" SizeT="1" SizeZ="3" )"
                            R"(PhysicalSizeZ="0.2"/></Image></OME>)"}
        .write("a.tif", "abcdef");
    CHECK(loaded("a.tif", ", 'grid': 1").samples == "def");
    CHECK(loaded("a.tif").vectors()[2].z == 0.2);
}

TEST_CASE("OME as Bio-Formats writes it: sorted attributes, a unit for each axis, several series") {
    const InScratchFolder here;
    TiffFile{.width = 1,
             .description =
                 "<OME xmlns='o'><Image><Pixels DimensionOrder='XYCZT' PhysicalSizeX='200' PhysicalSizeXUnit='nm' "
                 "PhysicalSizeY='0.3' PhysicalSizeZ='0.5' PhysicalSizeZUnit='µm' SizeC='2' SizeX='1'\nSizeZ='3'/>"
                 "</Image><Image><Pixels SizeX='2'/></Image></OME>"}
        .write("a.tif", "abcdef");
    TiffFile{.mode = "a"}.write("a.tif", "xy");
    const Loaded second = loaded("a.tif", ", 'grid': 1");
    CHECK(second.samples == "bdf");
    CHECK(second.lies_at({{{200, 0, 0}, {0, 300, 0}, {0, 0, 500}, {}}}));
    check_words(second.warnings, {"series 0 of 2"});
}

TEST_CASE("tifffile's axes, and a slice with the description of its stack") {
    const InScratchFolder here;
    TiffFile{.description = R"({"shape": [3, 2, 1, 2], "axes": "ZCYX"})"}.write("a.tif", "aabbccddeeff");
    CHECK(loaded("a.tif", ", 'grid': 1").samples == "bbddff");
    TiffFile{.compression = COMPRESSION_LZW, .description = "ImageJ=1.53t\nimages=5\nslices=5\n"}.write("a.tif", "ab");
    CHECK(loaded("a.tif").samples == "ab");
    check_words(loaded("a.tif").warnings, {"tells of 5 images"});
}

TEST_CASE("an ImageJ stack with one directory for all its slices") {
    const InScratchFolder here;
    TiffFile{.description = "ImageJ=1.53t\nimages=3\nslices=3\n"}.write("a.tif", "@@");
    move_pixels_to_end("a.tif", "abcdef");
    CHECK(loaded("a.tif").samples == "abcdef");
    check_every_cut("a.tif", "a.tif");
    TiffFile{.channels = 3, .photometric = PHOTOMETRIC_RGB, .description = "ImageJ=1.53t\nimages=3\nslices=3\n"}.write(
        "a.tif", "@@@@@@");
    check_words(loaded("a.tif").warnings, {"tells of 3 images"});
    move_pixels_to_end("a.tif", "aaabbbcccdddeeefff");
    CHECK(loaded("a.tif").samples == "abcdef");
    write_file("a.tif", read_file("a.tif").substr(0, read_file("a.tif").size() - 1));
    check_refusal("a.tif", "cut short");
}

TEST_CASE("the planes of a page as slices or as channels") {
    const InScratchFolder here;
    for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW})
        for (const int tile : {0, 16}) {
            TiffFile file{.channels = 3, .compression = compression, .planar = true, .tile = tile};
            file.write("a.tif", "abcdef");
            CHECK(loaded("a.tif").samples == "abcdef");
            CHECK(loaded("a.tif").warnings == "");
            CHECK(loaded("a.tif", ", 'grid': 2").samples == "ef");
            file.write("a.tif", "abcdefghijkl");
            CHECK(loaded("a.tif").samples == "abgh");
            check_words(loaded("a.tif").warnings, {"channel 0 of 3"});
            CHECK(loaded("a.tif", ", 'planes': 'slices'").samples == "abcdefghijkl");

            file.photometric = PHOTOMETRIC_RGB;
            for (const bool planar : {true, false}) {
                file.planar = planar;
                file.write("a.tif", "abcdef");
                check_words(loaded("a.tif").warnings, {"read as grey", "planes=slices"});
                const Loaded slices = loaded("a.tif", ", 'planes': 'slices'");
                CHECK(slices.samples == (planar ? "abcdef" : "adbecf"));
                CHECK(slices.warnings == "");
            }
        }
}

TEST_CASE("the suffixes of BigTIFF") {
    const InScratchFolder here;
    for (const std::string name : {"a.ome.tf2", "a.ome.TF8", "a.ome.btf"}) {
        TiffFile{.mode = "w8"}.write(name, "abcd");
        CHECK(loaded(name).samples == "abcd");
    }
}

TEST_CASE("what TIFF cannot give is named") {
    const InScratchFolder here;
    TiffFile{.channels = 4, .photometric = PHOTOMETRIC_SEPARATED}.write("a.tif", "abcdefgh");
    check_refusal("a.tif", "photometric interpretation 5");
    TiffFile{.bits = 16,
             .more_fields = [](TIFF* tiff, int) { TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP); }}
        .write("a.tif", "abcd");
    check_refusal("a.tif", "float16");
    TiffFile{}.write("a.tif", "ab");
    TiffFile{.mode = "a", .width = 3}.write("a.tif", "abc");
    check_refusal("a.tif", "page 1 has 3 x 1 pixels");
    write_file("a.tif", "<html>not found</html>");
    check_refusal("a.tif", "not a valid TIFF");
}

TEST_CASE("a preview page is no slice") {
    const InScratchFolder here;
    TiffFile{}.write("a.tif", "abcd");
    TiffFile{.mode = "a",
             .width = 1,
             .more_fields = [](TIFF* tiff, int) { TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE); }}
        .write("a.tif", "p");
    CHECK(loaded("a.tif").samples == "abcd");
}

TEST_CASE("TIFF cut at any length is refused") {
    const InScratchFolder here;
    write_sample_nrrd("a.nrrd", SampleType::uint8, "(1,0,0) (0,1,0) (0,0,1)");
    run(converter("a.nrrd", "ours.tif"));
    check_every_cut("ours.tif", "ours.tif");
    TiffFile{.width = 5, .height = 4}.write("strips.tif", arbitrary_bytes(40));
    check_every_cut("strips.tif", "strips.tif");
    TiffFile{.mode = "w8", .compression = COMPRESSION_LZW, .tile = 16}.write("tiles.tif", "abcd");
    check_every_cut("tiles.tif", "tiles.tif");
}

} // namespace
} // namespace voxflow::test
