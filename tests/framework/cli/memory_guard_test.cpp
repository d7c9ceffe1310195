#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

#ifdef VOXFLOW_SANITIZED
constexpr bool is_guarded = false;
#else
constexpr bool is_guarded = true;
#endif

/// Runs an operator of a third party that takes memory in some way, and never asks whether it may.
Outcome run_glutton(const std::string& way, int mebibytes) {
    write_file("g.json", graph(fmt::format("'a': {{'op': 'glutton', 'way': '{}', 'mebibytes': {}}},"
                                           "'b': {{'op': 'noise', 'size': 3}},"
                                           "'c': {{'op': 'write_volume', 'in': 'b', 'path': 'a.raw'}}",
                                           way, mebibytes)));
    return shell("voxflow run g.json --memory 256M --report r.json --plugin-path " BUILD_DIR "/tests/probe");
}

TEST_CASE("an operator cannot take the process past the memory limit" * doctest::skip(!is_guarded)) {
    for (const std::string way : {"one block", "large blocks", "small blocks", "malloc"}) {
        CAPTURE(way);
        const InScratchFolder here;
        const Outcome refused = run_glutton(way, 4000);
        CHECK(refused.status == 1);
        check_words(refused.err, {"node \"a\"", "(--memory) is 0.25 GiB"});
        CHECK(listing() == "g.json r.json");
        // Only the check of a large block comes before the memory is taken. How soon the watch sees the rest depends on
        // the machine's load.
        const double most = way == "one block" || way == "large blocks" ? 320 : 2000;
        CHECK(json_in("r.json").find("peak_memory_bytes")->number().value() < most * (1 << 20));
        CHECK(run_glutton(way, 200).status == 0);
    }
}

TEST_CASE("a batch goes on after a run that was past the limit" * doctest::skip(!is_guarded)) {
    const InScratchFolder here;
    for (const char* name : {"1", "500", "60"}) write_file(name, "");
    write_file("g.json", graph("'a': {'op': 'glutton', 'way': 'malloc', 'mebibytes': '${size}'}", "'size': 0"));
    const Outcome outcome =
        shell("voxflow run g.json --each 'size=[0-9]*' --memory 128M --plugin-path " BUILD_DIR "/tests/probe");
    check_words(outcome.err, {"--memory", "60: done", "1 of 3 runs failed"});
}

TEST_CASE("local operators fit a small limit, with many inputs or a wide halo" * doctest::skip(!is_guarded)) {
    const InScratchFolder here;
    std::string nodes = "'source': {'op': 'noise', 'size': [256, 128, 64]}, ", inputs, sum = "0";
    for (char name = 'a'; name < 'a' + 23; ++name) {
        nodes +=
            fmt::format("'in_{}': {{'op': 'calculate', 'in': 'source', 'expression': 'x', 'type': 'float64'}}, ", name);
        inputs += fmt::format("{}'in_{}'", inputs.empty() ? "" : ", ", name);
        sum += fmt::format(" + {}", name);
    }
    const std::string many =
        fmt::format("{}'it': {{'op': 'calculate', 'in': [{}], 'expression': '{}'}}", nodes, inputs, sum);
    const std::string wide = "'a': {'op': 'noise', 'size': [300, 200, 400]}, "
                             "'it': {'op': 'smooth', 'in': 'a', 'radius_voxels': 8}";
    for (const std::string& job : {many, wide}) {
        write_file("g.json", graph(job + ", 'facts': {'op': 'measure', 'in': 'it'}"));
        const Outcome tight = shell("voxflow run g.json -q --memory 96M --report r.json");
        CHECK(tight.err == "");
        CHECK(json_in("r.json").find("peak_memory_bytes")->number().value() < 120 << 20);
        CHECK(tight.out == shell("voxflow run g.json -q").out);
    }
}

} // namespace
} // namespace voxflow::test
