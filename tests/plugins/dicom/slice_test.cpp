#include "plugins/dicom/dicom_files.hpp"

namespace voxflow::test {
namespace {

DicomFile two_frames() {
    return DicomFile(3).set(Tag::frame_count, "2").pixels(packed(DicomFile::counting<short>(12)));
}

TEST_CASE("the frames of an enhanced image have their own positions and slopes") {
    const InScratchFolder here;
    const auto group = [](Tag outer, Tag inner, const std::string& value) {
        return DicomFile::sequence(outer, {DicomFile::text(inner, value)});
    };
    const auto frame = [&](const std::string& z, const std::string& slope) {
        return group(Tag::plane_position, Tag::position, "0\\0\\" + z) +
               group(Tag::value_transformation, Tag::slope, slope);
    };
    two_frames()
        .put(Tag::shared_groups,
             DicomFile::sequence(Tag::shared_groups, {group(Tag::pixel_measures, Tag::pixel_spacing, "4\\3")}))
        .put(Tag::frame_groups, DicomFile::sequence(Tag::frame_groups, {frame("7", "0.5"), frame("5", "2")}))
        .save("a.dcm");
    const Loaded scan = loaded("a.dcm");
    CHECK(scan.samples == packed<float>({12, 14, 16, 18, 20, 22, 0, 0.5, 1, 1.5, 2, 2.5}));
    CHECK(scan.lies_at({{{3, 0, 0}, {0, 4, 0}, {0, 0, 2}, {0, 0, 5}}}));
    check_every_cut("a.dcm", "a.dcm");
}

TEST_CASE("the frames of a dose have offsets and a scale") {
    const InScratchFolder here;
    two_frames().set(Tag::grid_frame_offsets, "0\\-4").set(Tag::dose_scaling, "+1.5e0").save("a.dcm");
    const Loaded dose = loaded("a.dcm");
    CHECK(dose.samples == packed<float>({9, 10.5, 12, 13.5, 15, 16.5, 0, 1.5, 3, 4.5, 6, 7.5}));
    CHECK(dose.lies_at({{{0.25, 0, 0}, {0, 0.5, 0}, {0, 0, 4}, {1, 2, -1}}}));
}

TEST_CASE("only the stored bits count, and values stay whole where 16 bits hold them") {
    const InScratchFolder here;
    DicomFile file;
    file.set(Tag::bits_stored, 12)
        .pixels(packed<std::uint16_t>({0, 0x7ff, 0x800, 0xfff, 0xf001, 0xffff}))
        .save("a.dcm");
    CHECK(loaded("a.dcm").samples == packed<std::int16_t>({0, 2047, -2048, -1, 1, -1}));
    file.set(Tag::pixel_representation, 0).set(Tag::intercept, "-1024").save("a.dcm");
    CHECK(loaded("a.dcm").samples == packed<std::int16_t>({-1024, 1023, 1024, 3071, -1023, 3071}));
    two_frames().set(Tag::bits_allocated, 1).set(Tag::bits_stored, 1).pixels("\xc5\x08").save("a.dcm");
    CHECK(loaded("a.dcm").samples == packed<char>({1, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1}));
}

TEST_CASE("what cannot be read is refused with its cause") {
    const InScratchFolder here;
    DicomFile().set(Tag::samples_per_pixel, 3).save("a.dcm");
    check_refusal("a.dcm", "colour");
    DicomFile().compressed("4.102", {"video"}).save("a.dcm");
    check_refusal("a.dcm", "1.2.840.10008.1.2.4.102 is not supported");
    DicomFile().set(Tag::rows, 3).save("a.dcm");
    check_refusal("a.dcm", "promises 18 bytes");
    CHECK(loaded("a.dcm", ", 'size': [4, 1, 1], 'type': 'uint8', 'offset': 128").samples == "DICM");
}

TEST_CASE("frames without positions start at that of their file, or of its detector") {
    const InScratchFolder here;
    DicomFile file = two_frames().set(Tag::spacing_between_slices, "2").set(Tag::position, R"(1\2\3)");
    file.save("a.dcm");
    CHECK(loaded("a.dcm").lies_at({{{0.25, 0, 0}, {0, 0.5, 0}, {0, 0, 2}, {1, 2, 3}}}));
    const std::string detector =
        DicomFile::text(Tag::position, R"(4\5\6)") + DicomFile::text(Tag::orientation, R"(1\0\0\0\0\-1)");
    file.put(Tag::position, "").put(Tag::orientation, "");
    file.put(Tag::detectors, DicomFile::sequence(Tag::detectors, {detector})).save("a.dcm");
    CHECK(loaded("a.dcm").lies_at({{{0.25, 0, 0}, {0, 0, -0.5}, {0, 2, 0}, {4, 5, 6}}}));
}

TEST_CASE("a scanned image has its nominal spacing, and a mosaic gets a warning") {
    const InScratchFolder here;
    DicomFile().put(Tag::pixel_spacing, "").set(Tag::scanned_pixel_spacing, "3\\2").save("a.dcm");
    CHECK(loaded("a.dcm").lies_at({{{2, 0, 0}, {0, 3, 0}, {0, 0, 9}, {1, 2, 0}}}));
    DicomFile().set(Tag::image_type, R"(ORIGINAL\PRIMARY\MOSAIC)").save("a.dcm");
    check_words(loaded("a.dcm").warnings, {"mosaic"});
}

} // namespace
} // namespace voxflow::test
