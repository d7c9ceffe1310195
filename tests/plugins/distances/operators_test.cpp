#include "system/mpirun.hpp"

namespace voxflow::test {
namespace {

std::string all_three(std::string_view size) {
    return graph(fmt::format("'rock': {{'op': 'noise', 'size': {}, 'period': 20, 'start': -40}},", size) + R"(
        'pores': {'op': 'threshold', 'in': 'rock', 'min': -0.1},
        'd': {'op': 'distance_transform', 'in': 'pores'},
        't': {'op': 'local_thickness', 'in': 'pores', 'faces': ['z+']},
        'e': {'op': 'envelope', 'in': 'pores', 'radius': 3, 'faces': ['y-']},
        'all': {'op': 'calculate', 'in': ['d', 't', 'e'], 'expression': 'a + 3 * b + 100 * c'},
        'out': {'op': 'write_volume', 'in': 'all', 'path': 'out.nrrd'})");
}

TEST_CASE("the operators give the same bytes on several ranks" * doctest::skip(!has_mpi())) {
    const InScratchFolder here;
    // The first has enough layers of pieces for each rank to take whole ones.
    for (const std::string_view size : {"[50, 40, 390]", "[150, 90, 40]", "[700, 500, 1]"}) {
        CAPTURE(size);
        write_file("g.json", all_three(size));
        REQUIRE(shell("voxflow run g.json && mv out.nrrd alone.nrrd").status == 0);
        CHECK(shell(mpirun(3) + " voxflow run g.json --threads 1 && cmp out.nrrd alone.nrrd").status == 0);
    }
}

TEST_CASE("a face that an image does not have, and a sample without air, get warnings") {
    const std::string nodes =
        "'image': {'op': 'noise', 'size': [20, 20, 1], 'period': 3}, 'facts': {'op': 'measure', 'in': 'it'},";
    const InScratchFolder here;
    write_file("flat.json", graph(nodes + "'it': {'op': 'local_thickness', 'in': 'image', 'faces': ['z-']}"));
    check_words(shell("voxflow run flat.json").err, {"warning", "no face z-"});
    write_file("full.json", graph(nodes + "'it': {'op': 'envelope', 'in': 'image', 'radius': 2}"));
    const Outcome full = shell("voxflow run full.json");
    check_words(full.err, {"warning", "faces"});
    check_words(full.out, {"voxels: 400"});
}

} // namespace
} // namespace voxflow::test
