#include "io/mesh_formats/stl.hpp"
#include "plugins/io/mesh_formats/mesh_files.hpp"

#include <cstring>

namespace voxflow::test {
namespace {

using plugins::io::read_stl;
using plugins::io::write_stl;

TEST_CASE("STL keeps meshes, and a cut file is refused") {
    for (const bool ascii : {false, true}) {
        CAPTURE(ascii);
        const TestedFormat format{.read = read_stl, .write = write_stl, .ascii = ascii, .keeps_colors = false};
        check_mesh_round_trips(format);
        check_every_mesh_cut(format);
        check_units_round_trip(format);
    }
}

TEST_CASE("STL cuts a concave face on the inside") {
    const std::string bytes = bytes_of(write_stl, dart(), false);
    REQUIRE(bytes.size() == 84 + 150);
    CHECK(bytes[80] == 3);
    for (std::size_t facet = 0; facet < 3; ++facet) {
        float up = 0;
        std::memcpy(&up, &bytes[84 + 50 * facet + 8], 4);
        CHECK(up == 1);
    }
    CHECK(bytes_of(write_stl, {}, true) == "solid voxflow\nendsolid voxflow\n");
}

TEST_CASE("STL as programs and people write it") {
    CHECK(area_of(parse(read_stl,
                        "SOLID\r\nFACET NORMAL 1.#QNAN 0 0 OUTER LOOP\nvertex 0 0 0 vertex 2 0 0\n\tvertex 0 2E+00 "
                        "0\nENDLOOP ENDFACET ENDSOLID x\n\n")) == 2);
}

TEST_CASE("STL cracks from rounding close, and true gaps stay") {
    for (const double gap : {1e-7, 1e-4}) {
        MeshData soup = parse(read_stl, bytes_of(write_stl, plugins::shapes::box(Vec3::all(2), {}), false));
        soup.points.push_back(soup.points[soup.corners[0]] + Vec3{gap, 0, 0});
        soup.corners[0] = 8;
        CHECK(pairs_up(parse(read_stl, bytes_of(write_stl, soup, false))) == (gap < 1e-6));
    }
}

TEST_CASE("errors in STL give the line") {
    check_error(read_stl, "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 inf\n", "model:4");
}

TEST_CASE("the keywords of STL may be written apart") {
    for (const std::string gap : {" ", "_", "\t ", ""}) {
        const std::string text = fmt::format("solid a\nfacet normal 0 0 1\nouter{0}loop\nvertex 0 0 0\nvertex 2 0 0\n"
                                             "vertex 0 2 0\nEnd{0}Loop\nend{0}facet\nend{0}solid a\n",
                                             gap);
        CHECK(area_of(parse(read_stl, text + text + '\x1a')) == 4);
    }
    check_error(read_stl, "solid\nend loop\n", "model:2");
}

TEST_CASE("a binary STL whose count is too small or unknown is read whole, and one that may be cut is refused") {
    const std::string whole = bytes_of(write_stl, plugins::shapes::box(Vec3::all(2), {}), false);
    const auto counting = [&](std::uint32_t count) {
        std::string bytes = whole;
        std::memcpy(&bytes[80], &count, sizeof count);
        return bytes;
    };
    for (const std::uint32_t count : {0U, 1U, 11U, UINT32_MAX}) {
        const Parsed back = parse_all(read_stl, counting(count));
        CHECK(volume_in(back.mesh) == Approx(8));
        check_words(back.warnings, {"holds 12"});
        check_error(read_stl, counting(count == 11 ? 10 : count).substr(0, whole.size() - 7), "promises");
    }
    check_error(read_stl, counting(13), "promises 13");
    check_error(read_stl, whole + std::string(50, 'x'), "promises 12");
    const Parsed padded = parse_all(read_stl, whole + std::string(340, '\0'));
    CHECK((padded.mesh.points.size() == 8 && padded.warnings.empty()));
}

} // namespace
} // namespace voxflow::test
