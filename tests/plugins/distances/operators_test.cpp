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

TEST_CASE("a side that the sample only grazes gets a warning, or is opened") {
    const InScratchFolder here;
    const auto envelope_with = [](const std::string& settings) {
        write_file("g.json",
                   graph("'core': {'op': 'formula', 'expression': '(x - 37)^2 + (y - 37)^2 < 37.4^2', "
                         "'min': 0, 'max': [79, 79, 5], 'voxel_size': 1}, 'facts': {'op': 'measure', 'in': 'it'},"
                         "'it': {'op': 'envelope', 'in': 'core', 'radius': 9" +
                         settings + "}"));
        return shell("voxflow run g.json");
    };
    check_words(envelope_with("").err, {"warning", "x-, y-", "faces"});
    const Outcome opened = envelope_with(", 'grazed': true"), named = envelope_with(", 'faces': 'x-,x+,y-,y+'");
    CHECK(opened.err.find("warning") == std::string::npos);
    CHECK(opened.out == named.out);
}

TEST_CASE("infinite lengths get a warning that names the border") {
    const InScratchFolder here;
    for (const std::string name : {"distance_transform", "local_thickness"}) {
        write_file("g.json", graph("'plate': {'op': 'formula', 'expression': '1', 'min': 0, 'max': 5, 'voxel_size': 1},"
                                   "'facts': {'op': 'measure', 'in': 'it'}, 'it': {'in': 'plate', 'op': '" +
                                   name + "'}"));
        check_words(shell("voxflow run g.json").err, {"infinite", "border=true"});
        CHECK(shell("voxflow run g.json --set it.border=true").err.find("warning") == std::string::npos);
    }
}

} // namespace
} // namespace voxflow::test
