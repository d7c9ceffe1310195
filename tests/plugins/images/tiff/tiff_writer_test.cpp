#include "support/volume_files.hpp"

#include <tiffio.h>

namespace voxflow::test {
namespace {

TEST_CASE("TIFF keeps every type, the spacing and the origin") {
    const InScratchFolder here;
    for (const std::string name : {"a.TIF", "a.btf"})
        for (const std::string compress : {"true", "false"})
            check_round_trips(name, "(0.3,0,0) (0,7,0) (0,0,2.5)", ", 'compress': " + compress);
    CHECK(read_file("a.btf").starts_with("II+"));
    write_sample_nrrd("a.nrrd", SampleType::uint8, mirrored_directions);
    check_words(run(converter("a.nrrd", "a.tif")).node("out").warnings.at(0), {"turned or mirrored"});
}

TEST_CASE("libtiff reads our slices of several strips") {
    const InScratchFolder here;
    const std::string samples = arbitrary_bytes(3001 * 1501 * 2);
    write_file("a.raw", samples);
    for (const std::string compress : {"true", "false"}) {
        run(converter("a.raw", "a.tif", ", 'size': [3001, 1501, 2], 'type': 'uint8'", ", 'compress': " + compress));
        const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpen("a.tif", "rc"), TIFFClose);
        REQUIRE(tiff != nullptr);
        std::string found, strip(std::size_t(TIFFStripSize(tiff.get())), '\0');
        do {
            REQUIRE(TIFFNumberOfStrips(tiff.get()) == 2);
            for (const std::uint32_t index : {0, 1})
                found += strip.substr(0, std::size_t(TIFFReadEncodedStrip(tiff.get(), index, strip.data(), -1)));
        } while (TIFFReadDirectory(tiff.get()) != 0);
        CHECK(bool(found == samples));
        CHECK(bool(loaded("a.tif").samples == samples));
    }
}

} // namespace
} // namespace voxflow::test
