#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

std::string reader(const std::string& name, const std::string& unit) {
    write_file("a.raw", std::string(27, '\0').replace(13, 1, "\1"));
    return fmt::format("'{}': {{'op': 'read_volume', 'path': 'a.raw', 'size': 3, 'type': 'uint8', 'unit': '{}'}}, ",
                       name, unit);
}

TEST_CASE("each result inherits the unit, through a third party's operator and through the cache") {
    const InScratchFolder here;
    const std::string nodes = reader("a", "Microns") + R"('b': {'op': 'sum', 'in': ['a', 'a']},
        'c': {'op': 'components', 'in': 'b'}, 'd': {'op': 'marching_cubes', 'in': 'c.mask'},
        'e': {'op': 'voxelize', 'in': 'd', 'voxel_size': 0.1},
        'mesh': {'op': 'measure', 'in': 'd'}, 'volume': {'op': 'measure', 'in': 'e'})";
    for (int round = 0; round < 2; ++round) {
        const auto report = run_with(graph(nodes), {.cache = "cache"});
        CHECK(fact(report, "mesh.unit").text() == "um");
        CHECK(fact(report, "volume.unit").text() == "um");
    }
}

TEST_CASE("inputs in different units get a warning") {
    const InScratchFolder here;
    const auto warnings_with = [](const std::string& unit) {
        return run(graph(reader("a", "um") + reader("b", unit) +
                         "'c': {'op': 'sum', 'in': ['a', 'b']}, 'd': {'op': 'measure', 'in': 'c'}"))
            .node("c")
            .warnings;
    };
    check_words(warnings_with("mm").at(0), {"in um", "in mm"});
    CHECK(warnings_with("micron").empty());
    CHECK(warnings_with("").empty());
}

} // namespace
} // namespace voxflow::test
