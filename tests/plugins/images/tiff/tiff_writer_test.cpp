#include "plugins/images/tiff_files.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("TIFF keeps every type, the spacing and the origin") {
    const InScratchFolder here;
    for (const std::string name : {"a.TIF", "a.btf"})
        for (const std::string compress : {"true", "false"})
            check_round_trips(name, "(0.3,0,0) (0,7,0) (0,0,2.5)", ", 'compress': " + compress);
    CHECK(read_file("a.btf").starts_with("II+"));
    write_sample_nrrd("a.nrrd", SampleType::uint8, mirrored_directions);
    check_words(run(converter("a.nrrd", "a.tif")).node("out").warnings.at(0), {"turned, mirrored or sheared"});
}

TEST_CASE("TIFF names the unit") {
    const InScratchFolder here;
    write_file("a.raw", "abcd");
    for (int unit = int(LengthUnit::none); unit <= int(LengthUnit::foot); ++unit) {
        const std::string layout = ", 'type': 'uint8', 'size': [2, 1, 2], 'spacing': 5";
        run(converter("a.raw", "a.tif", fmt::format("{}, 'unit': '{}'", layout, name_of(LengthUnit(unit)))));
        const StoredSlices slices = located_tiff("a.tif");
        CHECK(slices.unit == LengthUnit(unit));
        CHECK(slices.lattice.map.axes == Affine::scaled(Vec3::all(5)).axes);
        CHECK(slices.warnings.empty());
    }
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
