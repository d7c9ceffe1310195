#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

/// Writes a file of this name with one voxel that is 2 wide, lies at 6 and holds 4.
void write_voxel_in(const std::string& unit, const std::string& path, const std::string& kind = "scalar") {
    write_file("voxel.bin", packed<float>({4}));
    const std::string reading = fmt::format(
        ", 'size': 1, 'type': 'float32', 'spacing': 2, 'origin': 6, 'unit': '{}', 'kind': '{}'", unit, kind);
    // A VDB file gives an sdf a band, and says so.
    const std::size_t warnings = kind == "sdf" && path.ends_with(".vdb") ? 1 : 0;
    CHECK(run(converter("voxel.bin", path, reading)).node("out").warnings.size() == warnings);
}

TEST_CASE("each format gives back the lengths that were written, in a unit that it can name") {
    const InScratchFolder here;
    for (int number = int(LengthUnit::pm); number <= int(LengthUnit::foot); ++number)
        for (const std::string path : {"a.nrrd", "a.nhdr", "a.mha", "a.nii", "a.vdb"})
            for (const std::string kind : {"scalar", "sdf"}) {
                const auto written = LengthUnit(number);
                INFO(fmt::format("{} of {} in {}", path, kind, name_of(written)));
                write_voxel_in(std::string(name_of(written)), path, kind);
                const Loaded back = loaded(path);
                const std::size_t end = back.header.rfind('"'), start = back.header.rfind('"', end - 1) + 1;
                const LengthUnit unit = checked_length_unit(back.header.substr(start, end - start));
                if (path != "a.mha" && path != "a.nii") CHECK(unit == written);
                const double factor = conversion_factor(unit, written);
                CHECK(length(back.vectors()[2]) * factor == Approx(2));
                CHECK(back.vectors()[3].z * factor == Approx(6));
                CHECK(from_bytes<float>(back.samples) * (kind == "sdf" ? factor : 1) == Approx(4));
                CHECK(back.warnings == "");
            }
}

TEST_CASE("a file claims no unit that nothing has given") {
    const InScratchFolder here;
    for (const std::string path : {"a.nrrd", "a.mha", "a.nii", "a.vdb"}) {
        write_voxel_in("none", path);
        CHECK(loaded(path).header.find("units") == std::string::npos);
    }
}

TEST_CASE("MetaImage and NIfTI name micrometres, and keep the numbers") {
    const InScratchFolder here;
    write_voxel_in("um", "a.mha");
    check_words(read_file("a.mha"), {"ElementSpacing = 2 2 2\n", "DistanceUnits = um\n"});
    write_voxel_in("um", "a.nii");
    constexpr std::size_t first_spacing = 80, units = 123;
    CHECK(from_bytes<float>(read_file("a.nii").substr(first_spacing)) == 2);
    CHECK(read_file("a.nii").at(units) == 3);
    // Read as an sdf, the samples are lengths in micrometres too.
    CHECK(from_bytes<float>(loaded("a.nii", ", 'kind': 'sdf'").samples) == Approx(0.004));
}

} // namespace
} // namespace voxflow::test
