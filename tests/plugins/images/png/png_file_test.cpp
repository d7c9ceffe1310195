#include "images/png/png_file.hpp"
#include "support/volume_files.hpp"

#include <arpa/inet.h>
#include <png.h>
#include <zlib.h>

namespace voxflow::test {
namespace {

/// Has libpng write rows that are given as the format stores them. If the colour type needs a palette, that has white
/// and green.
void write_png_rows(const std::string& path, int width, int bits, int colour, std::vector<std::string> rows,
                    int interlace = PNG_INTERLACE_NONE) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "wb"), std::fclose);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file.get());
    png_set_IHDR(png, info, width, rows.size(), bits, colour, interlace, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    const std::array<png_color, 2> palette{{{255, 255, 255}, {0, 255, 0}}};
    if (colour == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette.data(), palette.size());
    std::vector<png_bytep> starts;
    for (std::string& row : rows) starts.push_back(reinterpret_cast<png_bytep>(row.data()));
    png_set_rows(png, info, starts.data());
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
    png_destroy_write_struct(&png, &info);
}

TEST_CASE("each kind of PNG becomes grey") {
    const InScratchFolder here;
    for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
        const auto grey = [&](int bits, int colour, const std::string& row) {
            write_png_rows("a.png", 2, bits, colour, {row, row, row}, interlace);
            const std::string samples = loaded("a.png").samples, first = samples.substr(0, samples.size() / 3);
            CHECK(samples == first + first + first);
            return samples.substr(0, first.size());
        };
        CHECK(grey(8, PNG_COLOR_TYPE_GRAY, "ab") == "ab");
        CHECK(grey(16, PNG_COLOR_TYPE_GRAY, "abcd") == "badc");
        CHECK(grey(2, PNG_COLOR_TYPE_GRAY, "\xd0") == packed<std::uint8_t>({255, 85}));
        CHECK(grey(8, PNG_COLOR_TYPE_GRAY_ALPHA, "a-b+") == "ab");
        CHECK(grey(8, PNG_COLOR_TYPE_RGB, packed<std::uint8_t>({255, 0, 0, 0, 0, 255})) ==
              packed<std::uint8_t>({54, 18}));
        CHECK(grey(16, PNG_COLOR_TYPE_RGB_ALPHA, "ababab--cdcdcd++") == "badc");
        CHECK(grey(1, PNG_COLOR_TYPE_PALETTE, "\x80") == packed<std::uint8_t>({182, 255}));
    }
}

TEST_CASE("PNG keeps one slice and the size of its pixels") {
    const InScratchFolder here;
    write_file("a.raw", packed<std::uint16_t>({0, 1, 300, 65535, 0, 7}));
    const std::string layout = ", 'type': 'uint16', 'spacing': [0.5, 3, 1], 'size': ";
    run(converter("a.raw", "a.PNG", layout + "[3, 2, 1]"));
    CHECK(loaded("a.PNG").samples == read_file("a.raw"));
    CHECK(loaded("a.PNG").lies_at({{{0.5, 0, 0}, {0, 3, 0}, {0, 0, 1}, {}}}));
    run(converter("a.raw", "a.png", layout + "[1, 2, 3], 'kind': 'mask'"));
    check_words(loaded("a.png").header, {"sizes: 2 3 1"});
    CHECK(loaded("a.png").samples == packed<std::uint8_t>({0, 255, 255, 255, 0, 255}));
}

TEST_CASE("PNG labels are the stored values") {
    const InScratchFolder here;
    const std::string labels = ", 'kind': 'labels'";
    for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
        write_png_rows("a.png", 2, 1, PNG_COLOR_TYPE_PALETTE, {"\x80"}, interlace);
        CHECK(loaded("a.png", labels).samples == packed<std::uint8_t>({1, 0}));
        write_png_rows("a.png", 2, 2, PNG_COLOR_TYPE_GRAY, {"\xd0"}, interlace);
        CHECK(loaded("a.png", labels).samples == packed<std::uint8_t>({3, 1}));
        CHECK(loaded("a.png", labels).warnings == "");
    }
    write_png_rows("a.png", 1, 8, PNG_COLOR_TYPE_RGB, {"abc"});
    check_words(loaded("a.png", labels).warnings, {"equal brightness", "palette"});
}

TEST_CASE("an interlaced PNG of any size has the pixels of a plain one") {
    const InScratchFolder here;
    for (const int width : {1, 2, 3, 5, 8, 19})
        for (const int height : {1, 2, 3, 5, 8, 19}) {
            const std::string samples = arbitrary_bytes(width * height * 6);
            std::vector<std::string> rows;
            for (int y = 0; y < height; ++y) rows.push_back(samples.substr(y * width * 6, width * 6));
            write_png_rows("plain.png", width, 16, PNG_COLOR_TYPE_RGB, rows);
            write_png_rows("interlaced.png", width, 16, PNG_COLOR_TYPE_RGB, rows, PNG_INTERLACE_ADAM7);
            CHECK(loaded("interlaced.png").samples == loaded("plain.png").samples);
        }
}

TEST_CASE("a PNG with a unit has metres in its sCAL, and reads back in that unit") {
    const InScratchFolder here;
    write_file("a.raw", "ab");
    const std::string layout = ", 'type': 'uint8', 'size': [2, 1, 1], 'spacing': [5, 0.3, 1]";
    for (const LengthUnit unit : {LengthUnit::um, LengthUnit::none}) {
        run(converter("a.raw", "a.png", fmt::format("{}, 'unit': '{}'", layout, name_of(unit))));
        const std::string numbers =
            unit == LengthUnit::um ? std::string("5e-06\0003e-07", 11) : std::string("5\0000.3", 5);
        CHECK(read_file("a.png").find("sCAL\1" + numbers) != std::string::npos);
        const StoredSlices slices = plugins::images::locate_png(File::open("a.png"), {});
        CHECK(slices.unit == unit);
        CHECK(slices.lattice.map.axes == Affine::scaled({5, 0.3, 1}).axes);
    }
}

TEST_CASE("an animated PNG gets a warning") {
    const InScratchFolder here;
    write_png_rows("a.png", 2, 8, PNG_COLOR_TYPE_GRAY, {"ab"});
    const std::string chunk("acTL\0\0\0\2\0\0\0\0", 12);
    const auto checksum = std::uint32_t(crc32(0, reinterpret_cast<const Bytef*>(chunk.data()), 12));
    std::string content = read_file("a.png");
    content.insert(content.find("IDAT") - 4,
                   packed(std::vector{htonl(8)}) + chunk + packed(std::vector{htonl(checksum)}));
    write_file("a.png", content);
    check_words(loaded("a.png").warnings, {"animation"});
}

TEST_CASE("what PNG cannot hold is refused") {
    const InScratchFolder here;
    write_file("a.raw", std::string(8, '\xf0'));
    const auto error = [](const std::string& reading) { return attempt(converter("a.raw", "a.png", reading)).error; };
    check_words(error(", 'type': 'uint8', 'size': 2"), {"a.png", "one slice"});
    check_words(error(", 'type': 'float64', 'size': 1"), {"a.png", "whole numbers"});
    check_words(error(", 'type': 'int8', 'size': [8, 1, 1]"), {"a.png", "0 to 65535"});
    CHECK(listing() == "a.raw");
}

TEST_CASE("PNG that is damaged, or cut at any length, is refused") {
    const InScratchFolder here;
    for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
        write_png_rows("a.png", 3, 8, PNG_COLOR_TYPE_GRAY, {"abc", "def"}, interlace);
        check_every_cut("a.png", "a.png");
    }
    std::string content = read_file("a.png");
    content[content.find("IDAT") + 8] ^= 1;
    write_file("a.png", content);
    check_refusal("a.png", "not a valid PNG");
}

} // namespace
} // namespace voxflow::test
