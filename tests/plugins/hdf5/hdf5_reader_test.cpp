#include "hdf5/attributes.hpp"
#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::hdf5;
using Lengths = std::vector<hsize_t>;

Handle new_file(const char* path) { return Handle(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)); }

Handle new_dataset(hid_t file, const char* path, const Lengths& shape, hid_t type,
                   const std::function<void(hid_t)>& set_up = nullptr) {
    const Handle links(H5Pcreate(H5P_LINK_CREATE)), properties(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_create_intermediate_group(links, 1);
    if (set_up) set_up(properties);
    const Handle space(H5Screate_simple(int(shape.size()), shape.data(), nullptr));
    return Handle(H5Dcreate2(file, path, type, space, links, properties, H5P_DEFAULT));
}

void write_all(hid_t dataset, hid_t type, const void* samples) {
    checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, samples));
}

TEST_CASE("each layout, filter and byte order gives the samples of each frame") {
    const InScratchFolder here;
    constexpr std::size_t frame_bytes = 4 * 5 * 6 * 4;
    const std::string samples = arbitrary_bytes(3 * frame_bytes);
    for (int variant = 0; variant < 20; ++variant) {
        INFO(variant);
        const auto set_up = [&](hid_t properties) {
            if (variant >= 18) H5Pset_layout(properties, H5D_COMPACT);
            if (variant >= 16) return;
            H5Pset_chunk(properties, 4, Lengths{hsize_t(1 + variant % 3), 3, 2, 4}.data());
            if ((variant & 2) != 0) H5Pset_shuffle(properties);
            if ((variant & 4) != 0) H5Pset_deflate(properties, 1);
            if ((variant & 8) != 0) H5Pset_fletcher32(properties);
        };
        write_all(new_dataset(new_file("a.h5"), "scan", {3, 4, 5, 6}, variant % 2 == 0 ? H5T_STD_I32LE : H5T_STD_I32BE,
                              set_up),
                  H5T_NATIVE_INT32, samples.data());
        const Loaded first = loaded("a.h5");
        check_words(first.header + first.warnings, {"sizes: 6 5 4", "3 frames"});
        CHECK(first.samples + loaded("a.h5", ", 'frame': 1").samples + loaded("a.h5", ", 'frame': 2").samples ==
              samples);
    }
    check_refusal("a.h5", "no frame 3", ", 'frame': 3");
}

TEST_CASE("a huge dataset costs what its chunks cost, and a damaged chunk is refused") {
    const InScratchFolder here;
    const auto write = [](std::uint32_t skipped_filters) {
        const Handle dataset =
            new_dataset(new_file("a.h5"), "scan", {100000, 100000, 100000}, H5T_STD_U8LE, [](hid_t properties) {
                const int fill = '.';
                H5Pset_chunk(properties, 3, Lengths{2, 2, 2}.data());
                H5Pset_deflate(properties, 1);
                H5Pset_fill_value(properties, H5T_NATIVE_INT, &fill);
            });
        checked(H5Dwrite_chunk(dataset, H5P_DEFAULT, skipped_filters, Lengths{70000, 8, 50000}.data(), 8, "abc....."));
    };
    const std::string job =
        graph("'in': {'op': 'read_volume', 'path': 'a.h5'}, 'on': {'op': 'threshold', 'in': 'in', 'min': 47},"
              "'it': {'op': 'measure', 'in': 'on'}");
    write(1);
    CHECK(number(run(job), "it.voxels") == 3);
    write(0);
    check_words(attempt(job).error, {"a.h5: /scan", "50000, 8, 70000", "inflate"});
}

TEST_CASE("the largest dataset is placed by its element size or its NeXus axes") {
    const InScratchFolder here;
    {
        const Handle file = new_file("a.nxs");
        new_dataset(file, "entry/image", {99, 99}, H5T_STD_U8LE);
        set_numbers(new_dataset(file, "entry/dark", {1, 2, 2}, H5T_STD_U8LE), "element_size_um", Lengths{3},
                    std::array{3.0, 2.0, 0.5});
        new_dataset(file, "entry/data/scan", {2, 2, 3}, H5T_STD_U8LE);
        const Handle group(H5Gopen2(file, "entry/data", H5P_DEFAULT)), letter(H5Tcopy(H5T_C_S1));
        set_text(group, "NX_class", "NXdata");
        H5Tset_size(letter, 2);
        const Handle axes(H5Acreate2(group, "axes", letter, Handle(H5Screate_simple(1, Lengths{3}.data(), nullptr)),
                                     H5P_DEFAULT, H5P_DEFAULT));
        H5Awrite(axes, letter, "z\0y\0x");
        for (const char* name : {"x", "y", "z"}) {
            const Handle axis = new_dataset(group, name, {*name == 'z' ? 2U : 3U}, H5T_IEEE_F64LE);
            write_all(axis, H5T_NATIVE_DOUBLE, std::array{10.0, 12.0, 14.0}.data());
            set_text(axis, "units", *name == 'z' ? "cm" : "mm");
        }
    }
    const Loaded scan = loaded("a.nxs"), dark = loaded("a.nxs", ", 'grid': 'entry/dark'");
    check_words(scan.header, {"sizes: 3 2 2", "\"mm\""});
    CHECK(scan.lies_at({{{2, 0, 0}, {0, 2, 0}, {0, 0, 20}, {10, 11, 100}}}));
    check_words(dark.header, {"\"um\""});
    CHECK(dark.lies_at({{{0.5, 0, 0}, {0, 2, 0}, {0, 0, 3}, {0, 0, 0}}}));
    check_refusal("a.nxs", "/entry/data/scan, /entry/dark, /entry/image", ", 'grid': 'nothing'");
}

TEST_CASE("an unknown filter, a cut file and a missing source are errors") {
    const InScratchFolder here;
    new_dataset(new_file("odd.h5"), "scan", {2, 2, 2}, H5T_STD_U8LE, [](hid_t properties) {
        H5Pset_chunk(properties, 3, Lengths{2, 2, 2}.data());
        H5Pset_filter(properties, 40123, H5Z_FLAG_OPTIONAL, 0, nullptr);
    });
    check_refusal("odd.h5", "filter 40123");

    std::filesystem::create_directory("in");
    write_all(new_dataset(new_file("in/part.h5"), "part", {1, 1, 3}, H5T_STD_U8LE), H5T_NATIVE_UINT8, "abc");
    new_dataset(new_file("in/virtual.h5"), "scan", {1, 1, 3}, H5T_STD_U8LE, [](hid_t properties) {
        const Handle all(H5Screate_simple(3, Lengths{1, 1, 3}.data(), nullptr));
        H5Pset_virtual(properties, all, "part.h5", "part", all);
    });
    H5Lcreate_external("part.h5", "part", new_file("in/link.h5"), "scan", H5P_DEFAULT, H5P_DEFAULT);
    write_file("in/part.raw", "def");
    new_dataset(new_file("in/external.h5"), "scan", {1, 1, 3}, H5T_STD_U8LE,
                [](hid_t properties) { H5Pset_external(properties, "part.raw", 0, 3); });
    CHECK(loaded("in/virtual.h5").samples + loaded("in/link.h5").samples + loaded("in/external.h5").samples ==
          "abcabcdef");
    check_every_cut("in/external.h5", "in/part.raw");
    std::filesystem::resize_file("in/part.h5", std::filesystem::file_size("in/part.h5") - 1);
    check_refusal("in/part.h5", "truncated");
    std::filesystem::remove("in/part.h5");
    check_refusal("in/virtual.h5", "part.h5, which is missing");
    check_refusal("in/link.h5", "link /scan");
}

TEST_CASE("NeXus axes in one text place a dataset of two names, as far as they are lengths") {
    const InScratchFolder here;
    for (const std::string axes : {"z:y:x", ".:y:x"}) {
        {
            const Handle file = new_file("a.nxs"), scan = new_dataset(file, "data/scan", {2, 2, 2}, H5T_STD_U8LE);
            H5Lcreate_hard(file, "data/scan", file, "alias", H5P_DEFAULT, H5P_DEFAULT);
            const Handle group(H5Gopen2(file, "data", H5P_DEFAULT));
            set_text(group, "NX_class", "NXdata");
            set_text(axes.starts_with('z') ? scan : group, "axes", axes);
            for (const char* name : {"x", "y", "z"}) {
                const Handle axis = new_dataset(group, name, {2}, H5T_IEEE_F64LE);
                write_all(axis, H5T_NATIVE_DOUBLE, std::array{10.0, 12.0}.data());
                set_text(axis, "units", *name == 'z' ? "degree" : "mm");
            }
        }
        const Loaded scan = loaded("a.nxs");
        CHECK(scan.lies_at({{{2, 0, 0}, {0, 2, 0}, {0, 0, 1}, {10, 10, 0}}}));
        check_words(scan.warnings, {"1 wide along z"});
        CHECK(scan.warnings.find("as large") == std::string::npos);
    }
}

TEST_CASE("a second dataset of the same size, and packed values, get a warning") {
    const InScratchFolder here;
    {
        const Handle file = new_file("a.h5");
        set_numbers(new_dataset(file, "labels", {2, 2, 2}, H5T_STD_U8LE), "scale_factor", Lengths{1}, std::array{0.5});
        new_dataset(file, "raw", {2, 2, 2}, H5T_STD_U8LE);
    }
    check_words(loaded("a.h5").warnings, {"/labels", "/raw is as large", "grid", "a * 0.5 + 0"});
    CHECK(loaded("a.h5", ", 'grid': 'raw'").warnings == "");
}

} // namespace
} // namespace voxflow::test
