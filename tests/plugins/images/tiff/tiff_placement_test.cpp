#include "plugins/images/tiff_files.hpp"

namespace voxflow::test {
namespace {

void check_voxel(const StoredSlices& slices, Vec3 size, LengthUnit unit) {
    CHECK(slices.unit == unit);
    for (int axis = 0; axis < 3; ++axis) CHECK(slices.lattice.map.axes[axis][axis] / size[axis] == Approx(1));
}

StoredSlices placed_by(const std::string& description, double resolution, int resolution_unit = RESUNIT_NONE) {
    TiffFile{.description = description, .more_fields = with_resolution(resolution, resolution_unit)}.write("a.tif",
                                                                                                            "abcd");
    return located_tiff("a.tif");
}

TEST_CASE("the units of an ImageJ description") {
    const InScratchFolder here;
    for (const std::string unit : {"micron", "um", "\\u00B5m", "\xb5m", "\u00b5m", "\u03bcm"})
        check_voxel(placed_by("ImageJ=1\nspacing=3\nunit=" + unit + "\r\n", 4), {0.25, 0.25, 3}, LengthUnit::um);
    check_voxel(placed_by("ImageJ=1\nunit=\\u212B\n", 4), {0.25, 0.25, 1}, LengthUnit::angstrom);
    check_voxel(placed_by("ImageJ=1\nunit=nm\nyunit=\\u00B5m\nzunit=mm\nspacing=3\n", 4), {0.25, 250, 3e6},
                LengthUnit::nm);
    check_voxel(placed_by("ImageJ=1\nunit=pixel\n", 4), {0.25, 0.25, 1}, LengthUnit::none);
    check_words(placed_by("ImageJ=1\nunit=cubit\n", 4).warnings.at(0), {"cubit", "\"unit\""});
}

TEST_CASE("an ImageJ description beside TIFF's unit of resolution") {
    const InScratchFolder here;
    check_voxel(placed_by("ImageJ=\nimages=2", 2e4, RESUNIT_CENTIMETER), {5e-4, 5e-4, 1}, LengthUnit::mm);
    check_voxel(placed_by("ImageJ=\nimages=2", 254, RESUNIT_INCH), {0.1, 0.1, 1}, LengthUnit::mm);
    check_voxel(placed_by("ImageJ=\nunit=um\nspacing=3", 2e4, RESUNIT_CENTIMETER), {0.5, 0.5, 3}, LengthUnit::um);
    check_voxel(placed_by("ImageJ=\nunit=cm\nspacing=3", 4, RESUNIT_CENTIMETER), {0.25, 0.25, 3}, LengthUnit::cm);
    check_voxel(placed_by("ImageJ=\nunit=um\nspacing=3", 4, RESUNIT_INCH), {0.25, 0.25, 3}, LengthUnit::um);
    CHECK(placed_by("ImageJ=\nunit=um", 2e4, RESUNIT_CENTIMETER).warnings.empty());
    check_words(placed_by("ImageJ=\nunit=mm", 2e4, RESUNIT_CENTIMETER).warnings.at(0), {"per cm", "per mm"});
}

TEST_CASE("a resolution in micrometres, which libtiff does not know") {
    const InScratchFolder here;
    check_voxel(placed_by("", 4, RESUNIT_CENTIMETER), {2.5, 2.5, 1}, LengthUnit::mm);
    std::string content = read_file("a.tif");
    content[content.find(packed<std::uint16_t>({TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, 1, 0})) + 8] = 5;
    write_file("a.tif", content);
    check_voxel(located_tiff("a.tif"), {2.5e-4, 2.5e-4, 1}, LengthUnit::mm);
}

TEST_CASE("the physical size of OME") {
    const InScratchFolder here;
    const auto placed = [](const std::string& sizes) {
        return placed_by("<OME><Image><Pixels SizeZ='2' " + sizes + "/></Image></OME>", 1);
    };
    check_voxel(placed("PhysicalSizeX='2' PhysicalSizeY='3' PhysicalSizeZ='4'"), {2, 3, 4}, LengthUnit::um);
    check_voxel(placed("PhysicalSizeX='2' PhysicalSizeXUnit='&#xC5;' PhysicalSizeY='3' PhysicalSizeYUnit='nm' "
                       "PhysicalSizeZ='4' PhysicalSizeZUnit='&#181;m'"),
                {2, 30, 4e4}, LengthUnit::angstrom);
    check_voxel(placed(""), {1, 1, 1}, LengthUnit::none);
    check_words(placed("PhysicalSizeX='2'").warnings.at(0), {"only along x"});
    check_words(placed("PhysicalSizeX='1,5'").warnings.at(0), {"is no number"});
}

TEST_CASE("a guessed distance between slices gets a warning") {
    const InScratchFolder here;
    for (const std::string description :
         {"ImageJ=1\nimages=2\nunit=um\n",
          "<OME><Image><Pixels SizeZ='2' PhysicalSizeX='1' PhysicalSizeY='1'/></Image></OME>"}) {
        placed_by(description, 1);
        check_words(loaded("a.tif").warnings, {"no distance between slices", "\"spacing\""});
    }
    placed_by("ImageJ=1\nimages=2\n", 1);
    CHECK(loaded("a.tif").warnings == "");
}

} // namespace
} // namespace voxflow::test
