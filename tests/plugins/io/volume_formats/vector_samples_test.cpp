#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

/// Returns a NRRD file of floats, with two voxels along x.
std::string vector_nrrd(const std::string& fields, const std::vector<float>& samples) {
    return "NRRD0005\ntype: float\nendian: little\nencoding: raw\n" + fields + "\n\n" + packed(samples);
}

const std::string components_first =
    "sizes: 3 2 1 1\nspace directions: none (1,0,0) (0,1,0) (0,0,1)\nkinds: vector domain domain domain";

TEST_CASE("vectors come back from NRRD and MetaImage files") {
    const InScratchFolder here;
    write_file("a.nrrd", "NRRD0004\ntype: short\ndimension: 4\nspace: LPS\nsizes: 3 5 4 3\nendian: big\nencoding: raw\n"
                         "kinds: covariant-vector space space space\nspace origin: (5,-6,7)\nspace directions: none " +
                             std::string(mirrored_directions) + "\n\n" + arbitrary_bytes(360));
    const Loaded before = loaded("a.nrrd");
    check_words(before.header, {"int16", "sizes: 3 5 4 3", "kinds: vector domain", "measurement frame"});
    CHECK(before.samples.substr(0, 2) == std::string{arbitrary_bytes(2)[1], arbitrary_bytes(2)[0]});
    for (const std::string name : {"b.nrrd", "b.nhdr", "b.mha", "b.mhd"})
        for (const std::string compress : {"true", "false"}) {
            run(converter("a.nrrd", name, "", ", 'compress': " + compress));
            const Loaded after = loaded(name);
            CHECK(after.samples == before.samples);
            CHECK(after.lies_at(before.vectors()));
            CHECK(after.warnings == "");
        }
}

TEST_CASE("the components of a file's vectors may lie along any axis, beside its frames") {
    const InScratchFolder here;
    const std::vector<float> twelve{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    const std::vector<std::pair<std::string, std::vector<float>>> cases{
        {"sizes: 3 2 2\nkinds: 3-vector domain time", {6, 7, 8, 9, 10, 11}},
        {"sizes: 2 3 2\nkinds: domain vector time", {6, 8, 10, 7, 9, 11}},
        {"sizes: 2 2 3\nkinds: domain time vector", {2, 6, 10, 3, 7, 11}},
        {"sizes: 2 3 2\nkinds: list vector domain", {1, 3, 5, 7, 9, 11}}};
    for (const auto& one : cases) {
        write_file("a.nrrd", vector_nrrd("dimension: 3\n" + one.first, twelve));
        CHECK(loaded("a.nrrd", ", 'frame': 1").samples == packed(one.second));
        check_words(loaded("a.nrrd").warnings, {"frame 0 of 2"});
        check_refusal("a.nrrd", "no frame 2", ", 'frame': 2");
    }
    write_file("a.mha", "NDims = 4\nDimSize = 2 1 1 2\nElementType = MET_FLOAT\nElementNumberOfChannels = 3\n"
                        "ElementDataFile = LOCAL\n" +
                            packed(twelve));
    CHECK(loaded("a.mha", ", 'frame': 1").samples == packed(cases[0].second));
    write_file("a.nrrd", vector_nrrd("dimension: 2\nsizes: 3 4\nkinds: list domain", twelve));
    CHECK(loaded("a.nrrd", ", 'frame': 1").samples == packed<float>({1, 4, 7, 10}));
}

TEST_CASE("vectors follow the measurement frame and the anatomical space") {
    const InScratchFolder here;
    const std::vector<float> stored{1, 2, 3, 4, 5, 6}, other{-1, -2, 3, -4, -5, 6};
    write_file("a.nrrd", vector_nrrd("dimension: 4\nspace: RAS\n" + components_first, stored));
    CHECK(loaded("a.nrrd").samples == packed(other));
    CHECK(loaded("a.nrrd", ", 'space': 'ras'").samples == packed(stored));
    run(converter("a.nrrd", "a.mha", ", 'space': 'ras'"));
    CHECK(read_file("a.mha").ends_with(packed(other)));

    const std::string frame = "\nmeasurement frame: (0,1,0) (0,0,1) (1,0,0)";
    write_file("a.nrrd", vector_nrrd("dimension: 4\nspace: LAS\n" + components_first + frame, stored));
    CHECK(loaded("a.nrrd").samples == packed<float>({3, -1, 2, 6, -4, 5}));
}

} // namespace
} // namespace voxflow::test
