#include "mrc/mrc_header.hpp"
#include "support/volume_files.hpp"

#include <voxflow/storage/sample_rows.hpp>

namespace voxflow::test {
namespace {

using plugins::mrc::Mode;
using plugins::mrc::MrcHeader;

MrcHeader header_for(Mode mode, std::array<std::int32_t, 3> size) {
    return {.size = size, .mode = mode, .sampling = {2, 4, 8}, .cell_lengths = {2, 8, 24}, .cell_angles = {90, 90, 90}};
}

void save_map(const MrcHeader& header, const std::string& rest) {
    write_file("a.map", packed<MrcHeader>({header}) + rest);
}

TEST_CASE("bytes are signed unless IMOD's flag or their range says otherwise") {
    const InScratchFolder here;
    MrcHeader header = header_for(Mode::bytes, {2, 1, 1});
    const auto type = [&] {
        save_map(header, "ab");
        return loaded("a.map").header;
    };
    check_words(type(), {"type: int8"});
    header.greatest = 200;
    check_words(type(), {"type: uint8"});
    header.imod_stamp = 1146047817;
    header.greatest = 0;
    check_words(type(), {"type: uint8"});
    header.imod_flags = 9;
    check_words(type(), {"type: int8"});
}

TEST_CASE("half floats and nibbles are widened, and other modes refused") {
    const InScratchFolder here;
    save_map(header_for(Mode::float16, {4, 1, 1}), packed<std::uint16_t>({0x3c00, 0xc100, 1, 0x7c00}));
    CHECK(loaded("a.map").samples == packed<float>({1, -2.5, 0x1p-24, HUGE_VALF}));
    save_map(header_for(Mode::nibbles, {3, 2, 1}), "\x21\x03\x54\x0f");
    CHECK(loaded("a.map").samples == "\1\2\3\4\5\x0f");
    save_map(header_for(Mode(4), {1, 1, 1}), "complex!");
    check_refusal("a.map", "mode 4");
}

TEST_CASE("a big-endian file without a stamp, with an extended header, plain and compressed") {
    const InScratchFolder here;
    MrcHeader header = header_for(Mode::int16, {2, 1, 1});
    header.extended_bytes = 3;
    header.machine_stamp = {};
    swap_bytes(std::as_writable_bytes(std::span(&header, 1)).first(208), SampleType::uint32);
    save_map(header, "...\1\2\3\4");
    CHECK(loaded("a.map").samples == "\2\1\4\3");
    REQUIRE(shell("gzip -k a.map").status == 0);
    CHECK(loaded("a.map.gz").samples == "\2\1\4\3");
    check_every_cut("a.map.gz", "a.map.gz");
    for (const std::uintmax_t size : {1030, 1025, 1000}) {
        std::filesystem::resize_file("a.map", size);
        check_refusal("a.map", "holds");
    }
}

TEST_CASE("axis order, cell angles, start indices and origin place the voxels") {
    const InScratchFolder here;
    MrcHeader header = header_for(Mode::bytes, {1, 1, 1});
    header.axes = {3, 1, 2};
    header.start = {1, 10, 100};
    header.cell_angles[2] = 60;
    save_map(header, "a");
    const double height = std::sqrt(3.0);
    CHECK(loaded("a.map").lies_at({{{0, 0, 3}, {1, 0, 0}, {1, height, 0}, {110, 100 * height, 3}}}));
    header.origin = {0, 0, 5};
    save_map(header, "a");
    CHECK(loaded("a.map").vectors()[3] == Vec3{0, 0, 5});
    check_words(loaded("a.map").header, {"angstrom"});
}

TEST_CASE("a stack of volumes has frames") {
    const InScratchFolder here;
    MrcHeader header = header_for(Mode::bytes, {1, 1, 6});
    header.space_group = 401;
    header.sampling[2] = 2;
    save_map(header, "abcdef");
    CHECK(loaded("a.map", ", 'frame': 2").samples == "ef");
    check_words(loaded("a.map").warnings, {"frame 0 of 3"});
}

TEST_CASE("the suffixes of IMOD, RELION and CCP4 are read") {
    const InScratchFolder here;
    for (const char* path : {"a.st", "a.ali", "a.mrcs", "a.ccp4"}) {
        write_file(path, packed<MrcHeader>({header_for(Mode::bytes, {2, 1, 1})}) + "ab");
        CHECK(loaded(path).samples == "ab");
    }
}

} // namespace
} // namespace voxflow::test
