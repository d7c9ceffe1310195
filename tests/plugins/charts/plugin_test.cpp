#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

/// Returns a pipeline that plots the parts of some noise, whose unit is the micrometre.
std::string plot_of_parts(const std::string& parameters) {
    return graph("'a': {'op': 'noise', 'size': 24, 'period': 4}, 'b': {'op': 'transform', 'in': 'a', 'unit': 'um'}, "
                 "'c': {'op': 'threshold', 'in': 'b', 'min': 0.3}, 'd': {'op': 'components', 'in': 'c'}, "
                 "'e': {'op': 'tabulate', 'in': 'd.table', 'where': 'voxels >= ${least}'}, "
                 "'chart': {'op': 'plot', 'in': 'e', " +
                     parameters + "}",
                 "'least': 0");
}

TEST_CASE("a chart names its axes with the unit of the scan, from the cache too, and keeps text as text") {
    const InScratchFolder here;
    const std::string pipeline = plot_of_parts("'x': 'diameter', 'y': 'volume', 'path': 'a.SVG', 'title': '<b>&'");
    run_with(pipeline, {.cache = "cache"});
    const std::string first = read_file("a.SVG");
    check_words(first, {">diameter (µm)<", ">volume (µm³)<", ">&lt;b&gt;&amp;<"});
    CHECK(run_with(pipeline, {.cache = "cache"}).node("e").status == runtime::NodeReport::Status::cached);
    CHECK(read_file("a.SVG") == first);
}

TEST_CASE("each style is drawn for many rows and for none") {
    const InScratchFolder here;
    for (const std::string style : {"line", "points", "bars", "histogram"}) {
        const std::string pipeline = plot_of_parts(
            "'x': 'diameter', 'y': 'center_x,voxels', 'log_x': true, 'path': 'a.svg', 'style': '" + style + "'");
        run(pipeline);
        check_words(read_file("a.svg"), {">center_x<", ">voxels<", "#0072b2", "#e69f00"});
        CHECK(read_file("a.svg").find("nan") == std::string::npos);
        run(pipeline, {{"least", "99999"}});
        check_words(read_file("a.svg"), {"no rows to show"});
    }
}

TEST_CASE("a PNG states its resolution, and warns of letters that it cannot draw") {
    const InScratchFolder here;
    const auto report = run(plot_of_parts("'x': 'label', 'y': 'voxels', 'path': 'a.png', 'dpi': 48, 'title': 'a 孔'"));
    check_words(report.node("chart").warnings.at(0), {"\"孔\"", "SVG"});
    check_words(read_file("a.png"), {"pHYs"});
    const auto read = run(graph("'h': {'op': 'read_header', 'path': 'a.png'}"));
    CHECK(fact(read, "h.size").json() == "[320, 210, 1]");
}

TEST_CASE("parameters that do not fit are refused before the run") {
    check_words(faults_in(plot_of_parts("'x': 'label'")), {"histogram", "\"y\""});
    check_words(faults_in(plot_of_parts("'x': 'label', 'y': 'voxels', 'path': 'a.pdf'")), {".svg or .png"});
    check_words(faults_in(plot_of_parts("'x': 'label', 'y': 'voxels', 'marks': {'a': 'b'}")), {"mark", "number"});
}

TEST_CASE("the names of marks that lie close together stand on different lines") {
    const InScratchFolder here;
    run(plot_of_parts("'x': 'label', 'y': 'voxels', 'path': 'a.svg', 'marks': {'mean': 2, 'median': 2, 'far': 900}"));
    const std::string svg = read_file("a.svg");
    const auto height_of = [&](const std::string& name) {
        return std::stod(svg.substr(svg.rfind(" y=", svg.find(">" + name + "<")) + 4));
    };
    CHECK(height_of("median") > height_of("mean") + 12);
    CHECK(height_of("far") == height_of("mean"));
}

} // namespace
} // namespace voxflow::test
