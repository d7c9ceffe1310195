#include "plugins/images/tiff_files.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("ImageJ's order of images") {
    const InScratchFolder here;
    // The slices of channel 1 and frame 0 have these letters.
    const std::map<std::string, std::string> slices{{"czt", "bdf"},     {"ctz", "bfj"},  {"zct", "def"},
                                                    {"ZTC", "ghi"},     {"tcz", "cgk"},  {"tzc", "gik"},
                                                    {"default", "bdf"}, {"xyzct", "def"}};
    for (const auto& [order, expected] : slices) {
        TiffFile{.width = 1,
                 .description =
                     "ImageJ=1\r\nimages=12\r\nchannels=2\r\nslices=3\r\nframes=2\r\norder=" + order + "\r\n"}
            .write("a.tif", "abcdefghijkl");
        const Loaded stack = loaded("a.tif", ", 'grid': 1, 'frame': 0");
        CHECK(stack.samples == expected);
        CHECK(stack.warnings == "");
    }
}

TEST_CASE("Bio-Formats counts the colours of a pixel as images") {
    const InScratchFolder here;
    TiffFile{.width = 1,
             .channels = 3,
             .photometric = PHOTOMETRIC_RGB,
             .planar = true,
             .description = "ImageJ=\nhyperstack=true\nimages=6\nchannels=3\nslices=2\nframes=1"}
        .write("a.tif", "aaabcd");
    CHECK(loaded("a.tif").samples == "ac");
    CHECK(loaded("a.tif", ", 'grid': 2").samples == "ad");
}

TEST_CASE("ImageJ's calibration of values") {
    const InScratchFolder here;
    for (const char* mode : {"wl", "wb"})
        for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW}) {
            const auto calibrated = [&](const std::string& lines, const std::string& reading = "") {
                TiffFile{.mode = mode, .bits = 16, .compression = compression, .description = "ImageJ=1\n" + lines}
                    .write("a.tif", packed<std::uint16_t>({31768, 65535}));
                return loaded("a.tif", reading);
            };
            const std::string stored = packed<std::uint16_t>({31768, 65535});
            const Loaded shifted = calibrated("cf=0\nc0=-32768.0\nc1=1.0\n");
            CHECK(shifted.samples == packed<std::int16_t>({-1000, 32767}));
            CHECK(shifted.warnings == "");
            CHECK(calibrated("cf=0\nc0=-2.0E4\nc1=0.5\n").samples == packed<float>({-4116, 12767.5}));
            CHECK(calibrated("cf=0\nc0=-2.0E4\nc1=0.5\nzeroclip=true\n").samples == packed<float>({0, 12767.5}));
            CHECK(calibrated("cf=0\nc0=1\nc1=0.5\n", ", 'kind': 'labels'").samples == stored);
            CHECK(calibrated("cf=0\nc0=0\nc1=1\n").samples == stored);
            const Loaded curved = calibrated("cf=1\nc0=1\nc1=2\nc2=3\n");
            CHECK(curved.samples == stored);
            check_words(curved.warnings, {"without ImageJ's calibration"});
        }
}

} // namespace
} // namespace voxflow::test
