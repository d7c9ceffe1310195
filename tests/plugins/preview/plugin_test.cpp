#include "support/pipelines.hpp"

#include <set>

namespace voxflow::test {
namespace {

TEST_CASE("the picture and the page are the same bytes on any number of threads") {
    const InScratchFolder here;
    const std::string text = graph(
        "'n': {'op': 'noise', 'size': [150, 150, 70], 'period': 20}, 'm': {'op': 'marching_cubes', 'in': 'n', 'level': "
        "0.2}, 'p': {'op': 'sample_surface', 'in': 'm', 'count': 3000},"
        "'a': {'op': 'snapshot', 'in': ['m', 'p'], 'path': 'a.png', 'size': [200, 140], 'budget': 50000, 'opacity': 1},"
        "'b': {'op': 'preview', 'in': ['m', 'p', 'n', 't'], 'path': 'b.html', 'budget': 50000},"
        "'t': {'op': 'threshold', 'in': 'n', 'min': 0.2}, 'c': {'op': 'snapshot', 'in': ['n', 't'], 'path': 'c.png', "
        "'size': [200, 160]}");
    std::set<std::string> results;
    for (const int threads : {1, 2, 5}) {
        const auto report = run(text, {}, threads);
        CHECK((fact(report, "b.thinned").get<bool>() && number(report, "b.points") >= 3000));
        results.insert(read_file("a.png") + read_file("b.html") + read_file("c.png"));
    }
    CHECK(results.size() == 1);
}

TEST_CASE("shipped graphs write a picture and a page") {
    const InScratchFolder here;
    run(graph("'t': {'op': 'torus'}, 'a': {'op': 'write_mesh', 'in': 't', 'path': 'a.ply'},"
              "'n': {'op': 'noise', 'size': 16}, 'b': {'op': 'write_volume', 'in': 'n', 'path': 'a.nrrd'}"));
    for (const std::string job :
         {"emitter --set mesh=a.ply", "hit_points --set mesh=a.ply", "isosurface --set scan=a.nrrd --set level=0"}) {
        REQUIRE(shell("rm -f a.png a.html; voxflow run " + job + " --set picture=a.png --set page=a.html").status == 0);
        CHECK(read_file("a.png").starts_with("\x89PNG"));
        CHECK(read_file("a.html").starts_with("<!DOCTYPE html>"));
    }
    check_words(shell("voxflow run demo --set size=64").err,
                {"wrote demo_pores/pores.png", "wrote demo_pores/pores.html"});
}

TEST_CASE("slices that miss all of a sparse volume get a warning") {
    const InScratchFolder here;
    const auto warnings_at = [](const std::string& voxel) {
        return run(graph("'a': {'op': 'box', 'size': 9}, 'b': {'op': 'box', 'size': 9, 'center': 5000}, 'm': {'op': "
                         "'merge', 'in': "
                         "['a', 'b']}, 'v': {'op': 'voxelize', 'in': 'm', 'voxel_size': 1},"
                         "'p': {'op': 'snapshot', 'in': 'v', 'path': 'a.png', 'size': [60, 40], 'at': " +
                         voxel + "}"))
            .nodes.back()
            .warnings;
    };
    check_words(warnings_at("2500").at(0), {"miss all", "\"at\""});
    CHECK(warnings_at("0").empty());
}

TEST_CASE("a picture that cannot be made is refused") {
    const InScratchFolder here;
    const auto snapshot = [](const std::string& keys) {
        return graph("'m': {'op': 'box'}, 'v': {'op': 'noise', 'size': 4}, 'a': {'op': 'snapshot', " + keys + "}");
    };
    check_words(faults_in(snapshot("'in': 'm', 'path': 'a.jpg'")), {"a.jpg", ".png"});
    check_words(faults_in(snapshot("'in': 'm', 'path': 'a.png', 'size': [9]")), {"a width and a height"});
    check_words(faults_in(snapshot("'in': 'm', 'path': 'a.png', 'size': [9, 9000]")), {"size", "8192"});
    check_words(faults_in(snapshot("'in': 'm', 'path': 'a.png', 'view': 0")), {"\"view\"", "direction"});
    check_words(attempt(snapshot("'in': ['m', 'v'], 'path': 'a.png'")).error, {"\"v\" is a volume", "marching_cubes"});
    check_words(attempt(snapshot("'in': ['v', 'v', 'v'], 'path': 'a.png'")).error, {"third volume", "preview"});
    check_words(faults_in(snapshot("'in': 'v', 'path': 'a.png', 'window': [5, 5]")), {"\"window\"", "greater"});
    check_words(attempt(snapshot("'in': 'v', 'path': 'a.png', 'names': ['a', 'b']")).error, {"has 2 for 1"});
    CHECK(listing() == "");
}

TEST_CASE("an overlay that seems out of place is warned of") {
    const InScratchFolder here;
    const auto warnings_for = [](const std::string& move) {
        write_file("a.json", graph("'v': {'op': 'noise', 'size': 8}, 'w': {'op': 'transform', 'in': 'v', " + move +
                                   "}, 'a': {'op': 'snapshot', 'in': ['v', 'w'], 'path': 'a.png', 'size': [40, 30]}"));
        return shell("voxflow run a.json").err;
    };
    check_words(warnings_for("'translate': [0, 9, 0]"), {"\"w\" lies outside \"v\""});
    check_words(warnings_for("'scale': 2"), {"the size but not the lattice"});
    CHECK(warnings_for("'translate': [0, 0.1, 0]").find("warning") == std::string::npos);
}

} // namespace
} // namespace voxflow::test
