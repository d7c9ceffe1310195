#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

/// Reads a NRRD file of bytes with these further fields.
Loaded loaded_nrrd(const std::string& fields, const std::string& samples, const std::string& reading = "") {
    write_file("a.nrrd", "NRRD0005\ntype: uint8\nencoding: raw\n" + fields + "\n\n" + samples);
    return loaded("a.nrrd", reading);
}

TEST_CASE("the frames of a NRRD file may lie along any axis") {
    const InScratchFolder here;
    // The expected samples are those of frame 1, in a lattice of 2 x 2 x 2.
    const std::vector<std::string> expected{"bdfhjlnp", "cdghklop", "efghmnop", "ijklmnop"};
    const auto with_word_at = [](std::size_t place, std::vector<std::string> words, const std::string& word) {
        words.insert(words.begin() + std::ptrdiff_t(place), word);
        return fmt::format("{} {} {} {}", words[0], words[1], words[2], words[3]);
    };
    for (std::size_t place = 0; place < 4; ++place) {
        const std::string spacings = "spacings: " + with_word_at(place, {"2", "3", "4"}, "nan");
        const std::string kinds = "\nkinds: " + with_word_at(place, {"domain", "space", "domain"}, "list");
        const std::string directions =
            "space dimension: 3\nspace directions: " + with_word_at(place, {"(2,0,0)", "(0,3,0)", "(0,0,4)"}, "none");
        const std::string with_time = "space dimension: 4\nspace directions: " +
                                      with_word_at(place, {"(2,0,0,0)", "(0,3,0,0)", "(0,0,4,0)"}, "(0,0,0,1)");
        for (const std::string& fields : {spacings, spacings + kinds, directions, directions + kinds, with_time}) {
            INFO(fields);
            const Loaded second =
                loaded_nrrd("dimension: 4\nsizes: 2 2 2 2\n" + fields, "abcdefghijklmnop", ", 'frame': 1");
            CHECK(second.samples == expected[place]);
            CHECK(second.lies_at({{{2, 0, 0}, {0, 3, 0}, {0, 0, 4}, {}}}));
            check_words(loaded("a.nrrd").warnings, {"frame 0 of 2"});
        }
    }
}

TEST_CASE("NRRD frames of flat images, and along two axes") {
    const InScratchFolder here;
    CHECK(loaded_nrrd("dimension: 3\nsizes: 2 2 2\nkinds: list domain domain", "abcdefgh", ", 'frame': 1").samples ==
          "bdfh");
    const std::string sizes = "dimension: 4\nsizes: 2 2 2 2\nkinds: ";
    CHECK(loaded_nrrd(sizes + "domain list domain time", "abcdefghijklmnop", ", 'frame': 3").samples == "klop");
    write_file("a.nrrd", "NRRD0005\ntype: uint8\nencoding: raw\n" + sizes + "list domain time domain\n\n");
    check_refusal("a.nrrd", "second axis of frames");
}

TEST_CASE("a NRRD file may hold more samples in a row than an axis may have voxels") {
    const InScratchFolder here;
    std::string samples(std::size_t{5000} * 4000, '-');
    for (std::size_t voxel = 0; voxel < 4000; ++voxel) samples[voxel * 5000 + 4999] = 'a';
    const std::string fields = "dimension: 4\nsizes: 5000 4000 1 1\nkinds: list domain domain domain";
    CHECK(loaded_nrrd(fields, samples, ", 'frame': 4999").samples == std::string(4000, 'a'));
}

TEST_CASE("NRRD frames between rows and slices, with a file for each slice") {
    const InScratchFolder here;
    for (const std::string name : {"s1", "s2", "s3", "s4"}) write_file(name, name);
    write_file("a.nhdr", "NRRD0005\ntype: uint8\ndimension: 4\nsizes: 2 1 2 2\nkinds: domain domain list domain\n"
                         "encoding: raw\ndata file: s%d 1 4 1 2\n");
    CHECK(loaded("a.nhdr", ", 'frame': 1").samples == "s2s4");
}

TEST_CASE("the units of a NRRD file") {
    const InScratchFolder here;
    const std::string voxel = "dimension: 3\nsizes: 1 1 1\n", micrometres = R"(space units: "um" "um" "um")";
    const std::string oriented =
        voxel + "space dimension: 3\nspace directions: (0,0,2000) (3,0,0) (0,4,0)\nspace origin: (1,2,3000)\n";
    for (const std::string units : {R"("microns" "um" "µm")", "um um um", "\"\xb5m\" \"micro meter\" \"UM\""}) {
        const Loaded alike = loaded_nrrd(oriented + "space units: " + units, "a");
        check_words(alike.header, {micrometres, "(0,0,2000)"});
        CHECK(alike.warnings == "");
    }
    const Loaded by_world = loaded_nrrd(oriented + R"(space units: "um" "um" "nm")", "a");
    CHECK(by_world.lies_at({{{0, 0, 2}, {3, 0, 0}, {0, 4, 0}, {1, 2, 3}}}));
    const Loaded by_axis = loaded_nrrd(voxel + "spacings: 2 3 0.004\nunits: \"um\" \"um\" \"mm\"", "a");
    CHECK(by_axis.lies_at({{{2, 0, 0}, {0, 3, 0}, {0, 0, 4}, {}}}));
    const Loaded series =
        loaded_nrrd("dimension: 4\nsizes: 1 1 1 1\nkinds: time space space space\nunits: \"s\" \"um\" um um", "a");
    for (const Loaded& one : {by_world, by_axis, series}) {
        check_words(one.header, {micrometres});
        CHECK(one.warnings == "");
    }

    const Loaded in_pixels = loaded_nrrd(oriented + R"(space units: "pixel" "pixel" "")", "a");
    CHECK(in_pixels.header.find("units") == std::string::npos);
    CHECK(in_pixels.warnings == "");
    check_words(loaded_nrrd(oriented + "space units: ell ell ell", "a").warnings, {"\"ell\"", "\"unit\""});
    check_words(loaded_nrrd(oriented + "space units: um um pixel", "a").warnings, {"\"pixel\"", "taken as um"});
}

} // namespace
} // namespace voxflow::test
