#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("a huge solid costs only its surface, and one past the limits is refused by name") {
    const std::string box =
        "'box': {'op': 'box', 'size': 2000}, 'facts': {'op': 'measure', 'in': 'it'}, 'it': {'in': 'box', ";
    CHECK(number(run(graph(box + "'op': 'voxelize', 'voxel_size': 1}")), "facts.voxels") == 8e9);
    for (const std::string op : {"voxelize", "to_sdf"})
        check_words(attempt(graph(box + "'op': '" + op + "', 'voxel_size': 1e-9}")).error, {"voxel_size", "limit"});
}

std::string warnings_of(const runtime::Report& report) {
    std::string text;
    for (const auto& node : report.nodes)
        for (const std::string& warning : node.warnings) text += warning + "\n";
    return text;
}

TEST_CASE("a fin that is lost gets a warning, whose remedy keeps it") {
    for (const std::string op : {"voxelize", "to_sdf"}) {
        const auto warnings = [&](const std::string& fineness, int threads = 0) {
            return warnings_of(run(graph("'body': {'op': 'box', 'size': 10}, 'facts': {'op': 'measure', 'in': 'it'},"
                                         "'fin': {'op': 'box', 'size': [30, 200, 0.8], 'center': [15, 0, 0]},"
                                         "'both': {'op': 'merge', 'in': ['body', 'fin']},"
                                         "'it': {'in': 'both', 'op': '" +
                                         op + "', " + fineness + "}"),
                                   {}, threads));
        };
        check_words(warnings("'voxel_size': 1"), {"about 0.8 thick", "is lost", "voxel_size of 0.4 "});
        check_words(warnings("'resolution': 200"), {"resolution of 500)"});
        CHECK(warnings("'voxel_size': 1", 1) == warnings("'voxel_size': 1", 4));
        CHECK(warnings("'voxel_size': 0.4").empty());
    }
}

TEST_CASE("an image has a band of three of its pixels, and shrinks as a flat shape") {
    const auto report =
        run(graph("'disc': {'op': 'formula', 'expression': 'x^2 + y^2 < 1', 'kind': 'mask', 'min': [-2, -2, 0],"
                  "'max': [2, 2, 0], 'voxel_size': [0.02, 0.02, 1]}, 'sdf': {'op': 'to_sdf', 'in': 'disc'},"
                  "'core': {'op': 'offset', 'in': 'sdf', 'distance': -0.6}, 'facts': {'op': 'measure', 'in': 'core'}"));
    CHECK(number(report, "facts.max") == Approx(0.06));
    CHECK(number(report, "facts.volume") / (std::acos(-1.0) * 0.4 * 0.4) == Approx(1).epsilon(0.03));
}

TEST_CASE("offset says when it cannot keep a band") {
    const std::string nodes = "'a': {'op': 'formula', 'expression': 'y', 'kind': 'sdf', 'min': [0, -2, 0],"
                              "'max': [1100, 2, 2], 'voxel_size': 1}, 'facts': {'op': 'measure', 'in': 'it'},"
                              "'it': {'op': 'offset', 'distance': 1, 'in': ";
    const std::string wide = "'wide'}, 'wide': {'op': 'combine', 'in': {'a': 'a', 'b': 'a'}}";
    check_words(warnings_of(run(graph(nodes + wide))), {"1024", "band of 3", "band_voxels"});
    CHECK(warnings_of(run(graph(nodes + "'a'}"))).empty());
}

TEST_CASE("work that is far too large is refused beforehand, with a remedy") {
    const auto error = [](const std::string& nodes) {
        return attempt(graph("'plate': {'op': 'box', 'size': [1e6, 1e6, 3]}, 'small': {'op': 'box', 'size': 9}, "
                             "'sdf': {'op': 'to_sdf', 'in': 'small', 'voxel_size': 1}, "
                             "'facts': {'op': 'measure', 'in': 'it'}, 'it': {" +
                             nodes + "}"))
            .error;
    };
    for (const std::string op : {"'voxelize'", "'to_sdf'", "'thicken', 'thickness': 4"})
        for (const std::string size : {"1", "1e-300"})
            check_words(error("'in': 'plate', 'voxel_size': " + size + ", 'op': " + op),
                        {"limit", "larger voxel_size"});
    check_words(error("'op': 'offset', 'in': 'sdf', 'distance': 1e5"), {"distance 1", "bricks", "larger voxels"});
    check_words(error("'op': 'thicken', 'in': 'small', 'voxel_size': 1, 'thickness': 1e300"),
                {"limit", "larger voxels"});
    check_words(error("'op': 'to_sdf', 'in': 'small', 'voxel_size': 1, 'level': 1"), {"mesh", "level"});
}

TEST_CASE("thicken warns of a layer that is too thin for its voxels") {
    const auto warnings = [](const std::string& thickness) {
        return warnings_of(run(graph("'box': {'op': 'box', 'size': 9}, 'facts': {'op': 'measure', 'in': 'it'}, 'it': "
                                     "{'op': 'thicken', 'in': 'box', 'voxel_size': 1, 'thickness': " +
                                     thickness + "}")));
    };
    check_words(warnings("0.8"), {"too thin", "voxel_size of 0.4 ", "thickness of 2"});
    CHECK(warnings("2").empty());
}

TEST_CASE("to_sdf takes either side of a level") {
    const auto inside = [](const std::string& side) {
        return number(run(graph("'ramp': {'op': 'formula', 'expression': 'x', 'min': 0, 'max': 9, 'voxel_size': 1}, "
                                "'it': {'op': 'to_sdf', 'in': 'ramp', 'level': 2.2" +
                                side +
                                "}, "
                                "'facts': {'op': 'measure', 'in': 'it'}")),
                      "facts.voxels");
    };
    CHECK(inside("") == 700);
    CHECK(inside(", 'inside': 'below'") == 300);
}

TEST_CASE("thicken refuses a point cloud, and does not call it empty") {
    const auto report =
        attempt(graph("'cloud': {'op': 'phyllotaxis', 'count': 9}, 'facts': {'op': 'measure', 'in': 'it'}, "
                      "'it': {'op': 'thicken', 'in': 'cloud', 'voxel_size': 1, 'thickness': 1}"));
    check_words(report.error, {"no faces", "points_to_sdf"});
    CHECK(warnings_of(report).empty());
}

} // namespace
} // namespace voxflow::test
