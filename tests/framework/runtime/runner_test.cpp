#include "support/support.hpp"

#include <voxflow/runtime/runner.hpp>

#include <oneapi/tbb/global_control.h>

#include <thread>

namespace voxflow::test {
namespace {

const Runner& runner() {
    static const Runner shared({BUILD_DIR "/tests/probe"});
    return shared;
}

TEST_CASE("a program hands values to a pipeline, and takes values and facts from it") {
    Random random(1);
    const Block mask = random_mask(random, Box::of_size({40, 9, 9}), 0.3);
    const RunResult result = runner().run_text(
        R"({"voxflow": 1, "params": {"least": 1}, "inputs": {"mask": "volume"}, "outputs": {"kept": "parts.mask"},
            "nodes": {"parts": {"op": "components", "in": "$in.mask", "min_voxels": "${least}"},
                      "say": {"op": "print", "values": {"least": "${least}"}}}})",
        {.parameters = {{"least", 1}}, .inputs = {{"mask", Value(volume_of(mask, {64, 4, 4}))}}});
    CHECK(same_samples(result.outputs.at("kept").as<Volume>().read(mask.box()), mask));
    CHECK(result.fact("parts", "count").number() > 0);
    CHECK(result.printed == std::vector<std::string>{"least: 1"});
    check_words(error_of([&] { result.fact("parts", "cuont"); }), {"parts.cuont"});
}

TEST_CASE("one operator runs by itself") {
    const Value box = runner().run_operator("box", {.parameters = {{"size", 2}}}).outputs.at("mesh");
    const Value both =
        runner().run_operator("merge", {.inputs = {{"meshes", box}, {"meshes", box}}}).outputs.at("mesh");
    CHECK(runner().run_operator("measure", {.inputs = {{"value", both}}}).fact("measure", "volume").number() == 16);
    CHECK(runner().run("hit_points", {.inputs = {{"mesh", box}}}).outputs.at("points").as<Mesh>().counts().vertices >
          0);
    check_words(error_of([] { runner().run_operator("bxo"); }), {"\"box\""});
    check_words(error_of([] { runner().run_operator("box", {.parameters = {{"szie", 1}}}); }), {"\"size\""});
    check_words(error_of([&] { runner().run_operator("smooth", {.inputs = {{"volume", box}}}); }), {"mesh"});
    check_words(error_of([] { runner().run_operator("misbehave", {.parameters = {{"how", "throw"}}}); }), {"broken"});
}

TEST_CASE("a program sees progress and cancels") {
    const InScratchFolder here;
    std::stop_source source;
    std::string seen;
    const RunSettings settings{.parameters = {{"path", "out.txt"}, {"listens", true}},
                               .on_progress =
                                   [&](const std::string& node, double fraction) {
                                       if (fraction == 0.5) {
                                           seen = node;
                                           source.request_stop();
                                       }
                                   },
                               .stop = source.get_token()};
    CHECK_THROWS_AS(runner().run_operator("stall", settings), Cancelled);
    CHECK(seen == "stall");
    CHECK(listing() == "");
}

TEST_CASE("a run on one thread leaves the threads of its host alone") {
    const InScratchFolder here;
    const auto pool = [] { return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism); };
    const std::size_t before = pool();
    std::size_t during = 0;
    std::stop_source source;
    const auto look = [&](const std::string&, double) {
        during = pool();
        source.request_stop();
    };
    const RunSettings settings{.parameters = {{"path", "out.txt"}, {"listens", true}},
                               .threads = 1,
                               .on_progress = look,
                               .stop = source.get_token()};
    CHECK_THROWS_AS(runner().run_operator("stall", settings), Cancelled);
    CHECK(during == before);
}

TEST_CASE("a run keeps to its threads, at the end of a chain that needs a fresh stack too") {
    for (const int depth : {0, 600}) {
        const RunResult result = runner().run_operator("crowd", {.parameters = {{"depth", depth}}, .threads = 1});
        CHECK(result.fact("crowd", "threads").number() == 1);
    }
}

TEST_CASE("several threads share a runner") {
    std::vector<double> volumes(4);
    {
        std::vector<std::jthread> threads;
        for (std::size_t index = 0; index < volumes.size(); ++index)
            threads.emplace_back([&, index] {
                const Value mask =
                    runner().run_operator("menger", {.parameters = {{"level", index}}}).outputs.at("volume");
                volumes[index] =
                    *runner().run_operator("measure", {.inputs = {{"value", mask}}}).fact("measure", "voxels").number();
            });
    }
    CHECK(volumes == std::vector<double>{1, 20, 400, 8000});
}

} // namespace
} // namespace voxflow::test
