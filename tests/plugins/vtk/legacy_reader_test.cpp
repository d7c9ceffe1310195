#include "support/volume_files.hpp"

namespace voxflow::test {
namespace {

void save_legacy(const std::string& form, const std::string& data) {
    write_file("a.vtk", "# vtk DataFile Version 3.0\n\n" + form +
                            "\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 1 1\nASPECT_RATIO 2 3 0\norigin 4 5 6\n" + data);
}

TEST_CASE("text has arrays on points and cells, between other sections") {
    const InScratchFolder here;
    save_legacy("ASCII",
                "FIELD FieldData 1\nnote 1 2 string\none\ntwo\n\nCELL_DATA 2\nFIELD f 1\nmy%20cells 1 2 short\n"
                "7 8\nMETADATA\nINFORMATION 0\n\nPOINT_DATA 3\nCOLOR_SCALARS grey 1\n0 0.2 1\n"
                "SCALARS density float\nLOOKUP_TABLE own\n1 2.5 3\nLOOKUP_TABLE own 1\n0 0 0 1\n");
    CHECK(loaded("a.vtk").samples == std::string("\0\x33\xff", 3));
    CHECK(loaded("a.vtk", ", 'grid': 'density'").samples == packed<float>({1, 2.5, 3}));
    const Loaded cells = loaded("a.vtk", ", 'grid': 'my cells'");
    CHECK(cells.samples == packed<std::int16_t>({7, 8}));
    CHECK(cells.lies_at({{{2, 0, 0}, {0, 3, 0}, {0, 0, 1}, {5, 5, 6}}}));
}

TEST_CASE("binary values are big-endian, and may start with a blank") {
    const InScratchFolder here;
    save_legacy("BINARY", "POINT_DATA 3\nSCALARS a unsigned_short 1\nLOOKUP_TABLE default\n\n bcde");
    CHECK(loaded("a.vtk").samples == " \ncbed");
    check_every_cut("a.vtk", "a.vtk");
}

TEST_CASE("other data sets and wrong counts are refused") {
    const InScratchFolder here;
    write_file("a.vtk", "# vtk DataFile Version 3.0\nmesh\nASCII\nDATASET POLYDATA\n");
    check_refusal("a.vtk", "STRUCTURED_POINTS");
    save_legacy("ASCII", "POINT_DATA 4\n");
    check_refusal("a.vtk", "make 3 points");
    save_legacy("ASCII", "POINT_DATA 3\nTEXTURE_COORDINATES uv 2 float\n1 2 3 4 5 6\n");
    check_refusal("a.vtk", "one or three components");
}

TEST_CASE("a decimal comma is refused") {
    const InScratchFolder here;
    save_legacy("ASCII", "POINT_DATA 3\nSCALARS a float\nLOOKUP_TABLE default\n1 2,5 3\n");
    check_refusal("a.vtk", "has a comma");
}

TEST_CASE("only some components may have names") {
    const InScratchFolder here;
    save_legacy("ASCII", "POINT_DATA 3\nVECTORS flow float\n1 2 3 4 5 6 7 8 9\nMETADATA\nCOMPONENT_NAMES\n\nv\n\n"
                         "INFORMATION 0\n\nSCALARS density float\nLOOKUP_TABLE default\n1 2 3\n");
    CHECK(loaded("a.vtk", ", 'grid': 'density'").samples == packed<float>({1, 2, 3}));
}

} // namespace
} // namespace voxflow::test
