#include "plugins/dicom/dicom_files.hpp"

namespace voxflow::test {
namespace {

/// Saves five slices, 1.5 apart, under names that are out of order. `change` gets each with its index.
void save_study(const std::function<void(DicomFile&, int)>& change = [](DicomFile&, int) {}) {
    for (int z = 0; z < 5; ++z) {
        DicomFile file(3 + 1.5 * z, std::int16_t(6 * z));
        change(file, z);
        file.save(fmt::format("study/s{}", z * 2 % 5));
    }
}

TEST_CASE("slices are ordered and spaced by their positions, and stray files are passed over") {
    const InScratchFolder here;
    save_study();
    write_file("study/README", arbitrary_bytes(500));
    write_file("study/preview.png", "never opened");
    DicomFile().set(Tag::storage_class, "1.2.840.10008.1.3.10").put(Tag::pixels, "").save("study/DICOMDIR");
    for (const std::string path : {"study", "study/", "study/s*"}) {
        const Loaded scan = loaded(path);
        CHECK(scan.samples == packed(DicomFile::counting<std::int16_t>(30)));
        CHECK(scan.lies_at({{{0.25, 0, 0}, {0, 0.5, 0}, {0, 0, 1.5}, {1, 2, 3}}}));
        check_words(scan.header, {"\"mm\"", "left-posterior-superior"});
        CHECK(scan.warnings == "");
    }
    CHECK(loaded("study/s0").lies_at({{{0.25, 0, 0}, {0, 0.5, 0}, {0, 0, 9}, {1, 2, 3}}}));
}

TEST_CASE("slices rise along row x column, and only a real tilt shears the lattice") {
    const InScratchFolder here;
    save_study([](DicomFile& file, int) { file.set(Tag::orientation, R"(0\1\0\1\0\0)"); });
    CHECK(loaded("study").lies_at({{{0, 0.25, 0}, {0.5, 0, 0}, {0, 0, -1.5}, {1, 2, 9}}}));
    save_study([](DicomFile& file, int z) { file.set(Tag::position, fmt::format("1\\{}\\{}", 0.5 * z, z)); });
    CHECK(loaded("study").lies_at({{{0.25, 0, 0}, {0, 0.5, 0}, {0, 0.5, 1}, {1, 0, 0}}}));
    save_study([](DicomFile& file, int z) { file.set(Tag::position, fmt::format("1\\{}\\{}", 0.001 * z, z)); });
    CHECK(loaded("study").vectors()[2] == Vec3{0, 0, 1});
}

TEST_CASE("a missing, doubled, displaced or cut slice is an error") {
    const InScratchFolder here;
    save_study();
    std::filesystem::rename("study/s4", "middle");
    check_refusal("study", "a slice is missing");
    DicomFile(6.6).save("study/s4");
    check_refusal("study", "not evenly spaced");
    save_study();
    std::filesystem::copy("middle", "study/copy");
    check_refusal("study", "a slice is doubled: study/copy and study/s4");
    DicomFile(10.5).put(Tag::pixels, "").save("study/copy");
    check_refusal("study", "study/copy: the file is cut short");
}

TEST_CASE("the largest series is read, and no text of a file is shown") {
    const InScratchFolder here;
    save_study();
    for (const int z : {0, 1}) DicomFile(z).set(Tag::series_uid, "Secret").save(fmt::format("study/a{}", z));
    DicomFile().set(Tag::orientation, R"(1\0\0\0\0\1)").save("study/scout");
    const Loaded scan = loaded("study");
    check_words(scan.warnings, {"5 slices of 3 x 2", "2 slices", "1 slice of", "grid"});
    check_words(loaded("study", ", 'grid': '1'").header, {"sizes: 3 2 2"});
    check_refusal("study", "there is no series \"3\"", ", 'grid': '3'");
    const Outcome info = shell("voxflow info study");
    check_words(info.out, {"3 x 2 x 5", "1: 2 slices of 3 x 2"});
    DicomFile().set(Tag::position, "Secret").save("bad.dcm");
    const std::string shown = scan.header + scan.warnings + info.out + info.err + shell("voxflow info bad.dcm").err;
    CHECK(shown.find("Secret") == std::string::npos);
    check_words(shown, {"(0020,0032)"});
}

TEST_CASE("positions that all come twice, at different times, make two frames") {
    const InScratchFolder here;
    save_study([](DicomFile& file, int) { file.set(Tag::trigger_time, "40"); });
    for (int z = 0; z < 5; ++z)
        DicomFile(3 + 1.5 * z, std::int16_t(100 + 6 * z)).set(Tag::trigger_time, "5").save(fmt::format("study/t{}", z));
    CHECK(loaded("study").samples == packed(DicomFile::counting<std::int16_t>(30, 100)));
    check_words(loaded("study").warnings, {"frame 0 of 2"});
    CHECK(loaded("study", ", 'frame': 1").samples == packed(DicomFile::counting<std::int16_t>(30)));
    std::filesystem::remove("study/t4");
    check_refusal("study", "a slice is");
}

TEST_CASE("slices without positions are ordered by their numbers, with a warning") {
    const InScratchFolder here;
    save_study(
        [](DicomFile& file, int z) { file.put(Tag::position, "").set(Tag::instance_number, std::to_string(z)); });
    CHECK(loaded("study").samples == packed(DicomFile::counting<std::int16_t>(30)));
    check_words(loaded("study").warnings, {"no positions", "spacing"});
}

TEST_CASE("slices that differ only in their numbers make frames, and copies do not") {
    const InScratchFolder here;
    save_study([](DicomFile& file, int z) { file.set(Tag::instance_number, std::to_string(5 + z)); });
    const auto save_more = [](int first_number) {
        for (int z = 0; z < 5; ++z)
            DicomFile(3 + 1.5 * z, std::int16_t(100 + 6 * z))
                .set(Tag::instance_number, std::to_string(first_number + z))
                .save(fmt::format("study/t{}", z));
    };
    save_more(0);
    CHECK(loaded("study", ", 'frame': 1").samples == packed(DicomFile::counting<std::int16_t>(30)));
    save_more(5);
    check_refusal("study", "a slice is doubled");
}

TEST_CASE("a slice that is zeroed, or cut within its mark, gets a warning") {
    const InScratchFolder here;
    save_study();
    for (const std::string& rest : {std::string(400, '\0'), std::string("DIC")}) {
        write_file("study/s3", std::string(128, '\0') + rest);
        check_words(loaded("study").warnings, {"study/s3", "was it a slice?"});
    }
}

TEST_CASE("info lists the series even if the largest has a gap") {
    const InScratchFolder here;
    save_study();
    DicomFile().set(Tag::series_uid, "1.9").save("study/s4");
    const Outcome info = shell("voxflow info study");
    CHECK(info.status != 0);
    check_words(info.err, {"\"1\" (1 slice of 3 x 2)", "a slice is missing"});
}

TEST_CASE("DICOM files may have the suffix .img") {
    const InScratchFolder here;
    for (const int z : {0, 1}) DicomFile(z).save(fmt::format("study/{}.img", z));
    for (const char* path : {"study", "study/*.img"}) check_words(loaded(path).header, {"sizes: 3 2 2"});
    check_words(loaded("study/0.img").header, {"sizes: 3 2 1"});
}

} // namespace
} // namespace voxflow::test
