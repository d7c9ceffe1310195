#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

/// These nodes read two cubes of fog with 4³ voxels each, which lie apart and fill their bounds.
std::string two_fogs() {
    run(graph(
        "'one': {'op': 'box', 'size': 4}, 'other': {'op': 'box', 'size': 4, 'center': [20, 0, 0]},"
        "'a': {'op': 'to_sdf', 'in': 'one', 'voxel_size': 1}, 'b': {'op': 'to_sdf', 'in': 'other', 'voxel_size': 1},"
        "'c': {'op': 'to_fog', 'in': 'a', 'depth': 0.4}, 'd': {'op': 'to_fog', 'in': 'b', 'depth': 0.4},"
        "'e': {'op': 'crop', 'in': 'c', 'min': -2, 'max': 1}, 'f': {'op': 'write_volume', 'in': 'e', 'path': 'a.vdb'},"
        "'g': {'op': 'write_volume', 'in': 'd', 'path': 'b.vdb'}"));
    return "'a': {'op': 'read_volume', 'path': 'a.vdb'}, 'b': {'op': 'read_volume', 'path': 'b.vdb'},"
           "'m': {'op': 'measure', 'in': 'it'},";
}

TEST_CASE("calculate keeps all active voxels of its grids, or says that it cuts them") {
    const InScratchFolder here;
    const std::string sum = two_fogs() + "'it': {'op': 'calculate', 'in': ['a', 'b'], 'expression': 'a + b'";
    const auto whole_sum = run(graph(sum + ", 'where': 'active'}")), cut_sum = run(graph(sum + "}"));
    CHECK(number(whole_sum, "m.voxels") == 128);
    CHECK(whole_sum.node("it").warnings.empty());
    CHECK(number(cut_sum, "m.voxels") == 64);
    check_words(cut_sum.node("it").warnings.at(0), {"grid b", "active"});
}

TEST_CASE("smooth warns of a fog without room, which pad gives it") {
    const InScratchFolder here;
    const std::string fogs = two_fogs();
    check_words(run(graph(fogs + "'it': {'op': 'smooth', 'in': 'a'}")).node("it").warnings.at(0), {"pad"});
    const auto padded =
        run(graph(fogs + "'room': {'op': 'crop', 'in': 'a', 'pad': 4}, 'it': {'op': 'smooth', 'in': 'room'}"));
    CHECK(padded.node("it").warnings.empty());
    CHECK(number(padded, "m.voxels") == 12 * 12 * 12);
}

TEST_CASE("calculate warns where it spoils a level set's band") {
    const auto warnings_of = [](const std::string& expression) {
        return run(graph("'box': {'op': 'box', 'size': 9}, 'sdf': {'op': 'to_sdf', 'in': 'box', 'voxel_size': 1},"
                         "'m': {'op': 'measure', 'in': 'it'},"
                         "'it': {'op': 'calculate', 'in': 'sdf', 'kind': 'sdf', 'expression': '" +
                         expression + "'}"))
            .node("it")
            .warnings;
    };
    CHECK(warnings_of("2 * a").empty());
    CHECK(warnings_of("max(a, z)").empty());
    check_words(warnings_of("a + 1").at(0), {"-2 inside and 4 outside"});
    check_words(warnings_of("a - 3.5").at(0), {"has become inside", "offset"});
}

} // namespace
} // namespace voxflow::test
