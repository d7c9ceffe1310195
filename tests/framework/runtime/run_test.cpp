#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

using Status = runtime::NodeReport::Status;
namespace fs = std::filesystem;

TEST_CASE("independent nodes run side by side") {
    CHECK(attempt(graph("'a': {'op': 'meet'}, 'b': {'op': 'meet'}"), {}, 2).error == "");
}

TEST_CASE("a shared node runs once, and values go after their last consumer") {
    for (const int threads : {1, 2, 7}) {
        const auto report = run(graph("'end': {'op': 'drain', 'in': ['d', 'd']}, 'd': {'op': 'token', 'in': 'c'}, 'c': "
                                      "{'op': 'token', 'in': 'b'},"
                                      "'b': {'op': 'token', 'in': 'a'}, 'a': {'op': 'token'}, 'idle': {'op': 'token'}"),
                                {}, threads);
        CHECK(number(report, "a.alive") == 0);
        CHECK(number(report, "d.alive") == 1);
        CHECK(number(report, "d.serial") == number(report, "a.serial") + 3);
        CHECK(number(report, "end.count") == 2);
        CHECK(report.node("idle").status == Status::skipped);
        CHECK(report.node("idle").warnings.size() == 1);
    }
}

TEST_CASE("costly bricks with several readers are kept, and charged to their maker") {
    const auto report = run(
        graph("'slow': {'op': 'costly'}, 'a': {'op': 'measure', 'in': 'slow'}, 'b': {'op': 'measure', 'in': 'slow'},"
              "'c': {'op': 'measure', 'in': 'slow'}, 'count': {'op': 'made', 'in': ['a', 'b', 'c']}"),
        {}, 2);
    CHECK(number(report, "count.voxels") < 1.2 * 8 * 8 * 400);
    CHECK(number(report, "c.fraction") == 0.5);
    CHECK(report.node("slow").seconds >= 0.1); // The probe sleeps that long.
}

TEST_CASE("long chains and chains of diamonds") {
    std::string chain = "'n0': {'op': 'noise', 'size': 3}, 'first': {'op': 'measure', 'in': 'n0'}", diamonds = chain;
    for (int step = 1; step <= 30000; ++step)
        chain += fmt::format(", 'n{}': {{'op': 'sum', 'in': 'n{}'}}", step, step - 1);
    auto report = run(graph(chain + ", 'last': {'op': 'measure', 'in': 'n30000'}"));
    CHECK(number(report, "last.max") == number(report, "first.max"));
    for (int step = 1; step <= 60; ++step)
        diamonds += fmt::format(", 'n{0}': {{'op': 'sum', 'in': ['n{1}', 'n{1}']}}", step, step - 1);
    report = run(graph(diamonds + ", 'last': {'op': 'measure', 'in': 'n60'}"));
    CHECK(number(report, "last.max") == number(report, "first.max") * 0x1p60);
}

TEST_CASE("a failure is charged to the node that caused it, and no file changes") {
    const InScratchFolder here;
    write_file("old.raw", "earlier");
    const std::vector<std::pair<std::string, std::string>> cases{{"throw", "broken"},
                                                                 {"throw anything", "threw"},
                                                                 {"no output", "did not set"},
                                                                 {"undeclared fact", "surprise"},
                                                                 {"throw later", "a bad brick"},
                                                                 {"wrong box", "another box"}};
    for (const auto& way : cases) {
        const auto report = attempt(graph(
            "'fine': {'op': 'noise', 'size': 2}, 'save': {'op': 'write_volume', 'in': 'fine', 'path': 'old.raw'},\n"
            "'bad': {'op': 'misbehave', 'how': '" +
            way.first +
            "'}, 'mask': {'op': 'threshold', 'in': 'bad'},"
            "'out': {'op': 'write_volume', 'in': 'mask', 'path': 'new/a.raw'}"));
        check_words(report.error, {"g.json:2: node \"bad\"", way.second});
        CHECK(report.node("bad").status == Status::failed);
        CHECK(report.node("out").status != Status::ran);
        CHECK(listing() == "old.raw");
        CHECK(read_file("old.raw") == "earlier");
    }
}

TEST_CASE("a volume of the wrong kind fails its consumer") {
    check_words(
        attempt(graph("'a': {'op': 'costly'}, 'b': {'op': 'sum', 'in': 'a'}, 'c': {'op': 'measure', 'in': 'b'}")).error,
        {"\"b\"", "scalar", "mask"});
}

TEST_CASE("facts switch nodes and feed parameters") {
    const auto outcome = [](const std::string& condition, const std::string& min) {
        return attempt(graph("'a': {'op': 'noise', 'size': [4, 5, 6]}, 'm': {'op': 'measure', 'in': 'a'},"
                             "'t': {'op': 'threshold', 'in': 'a', 'min': {'$expr': '" +
                             min + "'}, 'max': 9, '$enabled': {'$expr': '" + condition +
                             "'}},"
                             "'n': {'op': 'measure', 'in': 't'}"));
    };
    const auto on = outcome("m.size.y == 5", "m.max");
    CHECK(number(on, "n.voxels") == 1);
    CHECK(on.node("m").said.empty());
    CHECK(on.node("n").said.front() == "n.kind: mask");
    CHECK(fact(outcome("m.size.y == 4", "m.max"), "n.kind").text() == "scalar");
    check_words(outcome("1", "m.voxels").error, {"\"t\"", "above max"});
    check_words(outcome("1", "m.area").error, {"no fact \"area\""});
    check_words(outcome("1", "m.size").error, {".x"});
}

TEST_CASE("outputs replace their input, follow links and keep permissions") {
    const InScratchFolder here;
    write_file("a.raw", "\1\2\3\4");
    fs::permissions("a.raw", fs::perms(0640));
    fs::create_symlink("a.raw", "link.raw");
    const std::string text = graph(
        "'in': {'op': 'read_volume', 'path': 'a.raw', 'size': [4, 1, 1], 'type': 'uint8'},"
        "'t': {'op': 'threshold', 'in': 'in', 'min': 3}, 'out': {'op': 'write_volume', 'in': 't', 'path': '${out}'}",
        "'out': 'link.raw'");
    run(text);
    CHECK(read_file("a.raw") == std::string("\0\0\1\1", 4));
    CHECK(fs::is_symlink("link.raw"));
    CHECK(fs::status("a.raw").permissions() == fs::perms(0640));

    fs::create_directory("d.raw");
    for (const char* path : {"d.raw", "a.raw/b.raw"}) {
        const auto report = attempt(text, {{"out", path}});
        check_words(report.error, {path, "cannot be written"});
        CHECK(report.node("in").status == Status::skipped);
    }
}

} // namespace
} // namespace voxflow::test
