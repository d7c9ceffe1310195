// This runs each operator by itself. Its one argument is the folder of the plugin.
#include <voxflow/runtime/runner.hpp>
#include <voxflow/voxflow.hpp>

#include <cstdio>

using namespace voxflow;

static void expect(bool truth, std::string_view claim) {
    if (!truth) throw Error("it is not true that {}", claim);
}

static void test_slope(const Runner& runner) {
    Block step(Box::of_size({8, 8, 8}), SampleType::uint8);
    step.fill(step.box(), 0);
    step.fill({{4, 0, 0}, {7, 7, 7}}, 10);
    const Value scan(Volume::resident(step, Kind::scalar));

    const RunResult result = runner.run_operator("slope", {.inputs = {{"volume", scan}}});
    const Block slope = result.outputs.at("volume").as<Volume>().read(step.box());
    expect(slope.at({3, 2, 2}) == 5, "a step of 10 has a slope of 5");
    expect(slope.at({0, 0, 0}) == 0, "the border has no slope");
}

static void test_heal(const Runner& runner) {
    // The damage lies where four pieces meet.
    const Box bounds = Box::of_size({140, 40, 40}), hole = Box::of_size({8, 8, 8}, {124, 28, 10});
    Block ramp(bounds, SampleType::uint8);
    Block damage(bounds, SampleType::bit);
    for (int x = 0; x <= bounds.max.x; ++x) ramp.fill({{x, 0, 0}, bounds.max}, x);
    ramp.fill(hole, 0);
    damage.fill(hole, 1);
    const Value scan(Volume::resident(ramp, Kind::scalar));
    const Value mask(Volume::resident(damage, Kind::mask));

    const RunResult result = runner.run_operator("heal", {.inputs = {{"volume", scan}, {"damage", mask}}});
    const Block healed = result.outputs.at("volume").as<Volume>().read(bounds);
    for_each_voxel(bounds, [&](Index3 voxel) {
        expect(std::abs(healed.at(voxel) - voxel.x) < 0.01, "a ramp with a hole becomes the ramp again");
    });
}

static void test_twist(const Runner& runner) {
    MeshData point;
    point.points = {{1, 0, 2}};

    const RunResult result =
        runner.run_operator("twist", {.parameters = {{"rate", 45}}, .inputs = {{"mesh", Value(Mesh(point))}}});
    const Mesh turned = result.outputs.at("mesh").as<Mesh>();
    expect(turned.whole().points.front() == Vec3{0, 1, 2}, "a point two units up turns a quarter");
}

static void test_fog(const Runner& runner) {
    const Value ball = runner.run_operator("sphere", {.parameters = {{"radius", 10}}}).outputs.at("mesh");
    const RunSettings to_sdf{.parameters = {{"voxel_size", 1}}, .inputs = {{"solid", ball}}};
    const Value sdf = runner.run_operator("to_sdf", to_sdf).outputs.at("sdf");

    const RunResult result = runner.run_operator("fog", {.inputs = {{"sdf", sdf}}});
    const Volume fog = result.outputs.at("volume").as<Volume>();
    const Block density = fog.read(fog.bounds());
    expect(density.at({0, 0, 0}) == 1, "fog is dense inside");
    expect(density.at(fog.bounds().min) == 0, "there is no fog outside");
}

int main(int count, char** words) {
    try {
        const std::vector<std::filesystem::path> plugin_folders(words + 1, words + count);
        const Runner runner(plugin_folders);
        test_slope(runner);
        test_heal(runner);
        test_twist(runner);
        test_fog(runner);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
