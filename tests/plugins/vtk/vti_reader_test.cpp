#include "support/volume_files.hpp"

#include <voxflow/storage/base64.hpp>

namespace voxflow::test {
namespace {

void save_vti(const std::string& root, const std::string& image, const std::string& pieces,
              const std::string& appended = "") {
    write_file("a.vti", fmt::format("<?xml version='1.0'?><!-- a > b --><VTKFile type='ImageData' {}><ImageData {}>{}"
                                    "</ImageData>{}</VTKFile>",
                                    root, image, pieces, appended));
}

std::string point_piece(const std::string& extent, const std::string& format, const std::string& data) {
    return fmt::format("<Piece Extent='{}'><PointData><DataArray type='UInt16' offset='0' format='{}'>\n {}\n"
                       "</DataArray></PointData></Piece>",
                       extent, format, data);
}

void save_row(const std::string& root, const std::string& format, const std::string& data,
              const std::string& appended = "") {
    save_vti(root, "WholeExtent='0 2 0 0 0 0'", point_piece("0 2 0 0 0 0", format, data), appended);
}

TEST_CASE("values are read in each of their forms") {
    const InScratchFolder here;
    const std::string values = packed<std::uint16_t>({1, 2, 3}), size = packed<std::uint32_t>({6});
    const auto check_values = [&] { CHECK(loaded("a.vti").samples == values); };
    save_row("", "ascii", "1 2\n3");
    check_values();
    save_row("", "binary", to_base64(size + values));
    check_values();
    save_row("header_type='UInt64'", "binary", to_base64(packed<std::uint64_t>({6})) + to_base64(values));
    check_values();
    save_row("byte_order='BigEndian'", "appended", "",
             "<AppendedData encoding='raw'> _" + std::string("\0\0\0\6\0\1\0\2\0\3", 10) + "</AppendedData>");
    check_values();
    // Each block of LZ4 is a token that counts its literal bytes, and then those.
    const std::string blocks = '\x40' + values.substr(0, 4) + '\x20' + values.substr(4);
    save_row("compressor='vtkLZ4DataCompressor'", "appended", "",
             "<AppendedData encoding='base64'>_" + to_base64(packed<std::uint32_t>({2, 4, 2, 5, 3})) +
                 to_base64(blocks) + "</AppendedData>");
    check_values();
    check_every_cut("a.vti", "a.vti", std::string_view("</AppendedData></VTKFile>").size());
}

TEST_CASE("damaged values and unknown codecs are errors") {
    const InScratchFolder here;
    save_row("", "ascii", "1 2");
    check_refusal("a.vti", "not a number");
    for (const char* values : {"1 2 3 4", "1,0 2,0 3,0"}) {
        save_row("", "ascii", values);
        check_refusal("a.vti", "more than the 3 values");
    }
    save_row("", "binary", to_base64(packed<std::uint32_t>({4, 0})));
    check_refusal("a.vti", "calls for 6 bytes");
    const std::string block = to_base64(packed<std::uint32_t>({1, 6, 0, 5})) + to_base64("wrong");
    save_row("compressor='vtkZLibDataCompressor'", "binary", block);
    check_refusal("a.vti", "zlib data are damaged");
    save_row("compressor='vtkLZMADataCompressor'", "binary", block);
    check_refusal("a.vti", "vtkLZMADataCompressor is not supported");
}

TEST_CASE("extent and direction place points and cells, and grid chooses the array") {
    const InScratchFolder here;
    save_vti("", "WholeExtent='2 3 -1 0 5 5' Origin='10 20 30' Spacing='1 2 3' Direction='0 -1 0 1 0 0 0 0 1'",
             "<Piece Extent='2 3 -1 0 5 5'><PointData Scalars='b'>"
             "<DataArray type='Int8' Name='a' format='ascii'>1 2 3 4</DataArray>"
             "<DataArray type='Int8' Name='b' format='ascii'>5 6 7 8</DataArray></PointData>"
             "<CellData><DataArray type='Int8' Name='c' format='ascii'>9</DataArray></CellData></Piece>");
    const Loaded active = loaded("a.vti"), cells = loaded("a.vti", ", 'grid': 'c'");
    CHECK(active.samples == "\5\6\7\x08");
    CHECK(active.lies_at({{{0, 1, 0}, {-2, 0, 0}, {0, 0, 3}, {12, 22, 45}}}));
    check_words(active.warnings, {"\"b\" is read", "\"c\" (int8 on cells)"});
    CHECK(cells.samples == "\x09");
    CHECK(cells.vectors()[3] == Vec3{11, 22.5, 45});
    CHECK(loaded("a.vti", ", 'grid': '0'").samples == "\1\2\3\4");
}

TEST_CASE("pieces are joined, and must fill the extent") {
    const InScratchFolder here;
    const std::string first = point_piece("0 0 0 0 0 1", "ascii", "1 2");
    save_vti("", "WholeExtent='0 0 0 0 0 3'", first + point_piece("0 0 0 0 1 3", "ascii", "2 3 4"));
    CHECK(loaded("a.vti").samples == packed<std::uint16_t>({1, 2, 3, 4}));
    save_vti("", "WholeExtent='0 0 0 0 0 3'", first + point_piece("0 0 0 0 3 3", "ascii", "4"));
    check_refusal("a.vti", "do not fill");
}

} // namespace
} // namespace voxflow::test
