// Runs each operator by itself: example_test FOLDER_OF_THE_PLUGIN
#include <voxflow/runner.hpp>
#include <voxflow/voxflow.hpp>

using namespace voxflow;

static void expect(bool truth, std::string_view claim) {
    if (!truth) throw Error("it is not true that {}", claim);
}

static void test(const Runner& runner) {
    Block step(Box::of_size({8, 8, 8}), SampleType::uint8);
    step.fill(step.box(), 0);
    step.fill({{4, 0, 0}, {7, 7, 7}}, 10);
    const Value scan(Volume::resident(step, Kind::scalar));
    const Value edges = runner.run_operator("slope", {.inputs = {{"volume", scan}}}).outputs.at("volume");
    const Block slope = edges.as<Volume>().read(step.box());
    expect(slope.at({3, 2, 2}) == 5 && slope.at({0, 0, 0}) == 0, "a step of 10 has a slope of 5, and the border none");

    MeshData point;
    point.points = {{1, 0, 2}};
    const Value turned =
        runner.run_operator("twist", {.parameters = {{"rate", 45}}, .inputs = {{"mesh", Value(Mesh(point))}}})
            .outputs.at("mesh");
    expect(turned.as<Mesh>().whole().points.front() == Vec3{0, 1, 2}, "a point two units up turns a quarter");

    const Value ball = runner.run_operator("sphere", {.parameters = {{"radius", 10}}}).outputs.at("mesh");
    const Value sdf = runner.run_operator("to_sdf", {.parameters = {{"voxel_size", 1}}, .inputs = {{"solid", ball}}})
                          .outputs.at("sdf");
    const Volume fog = runner.run_operator("fog", {.inputs = {{"sdf", sdf}}}).outputs.at("volume").as<Volume>();
    const Block density = fog.read(fog.bounds());
    expect(density.at({0, 0, 0}) == 1 && density.at(fog.bounds().min) == 0, "fog is dense inside, and absent outside");
}

int main(int count, char** words) try {
    test(Runner({words + 1, words + count}));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
