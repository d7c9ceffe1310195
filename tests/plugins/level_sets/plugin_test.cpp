#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

constexpr const char* rough_ball =
    "'rock': {'op': 'formula', 'expression': 'sqrt(x^2 + y^2 + z^2) - 14 + 3 * noise(x / 3, y / 3, z / 3)',"
    "         'min': -18, 'max': 18, 'voxel_size': 1, 'kind': 'sdf'},";

TEST_CASE("the level-set operators give the same bytes on any number of threads") {
    const InScratchFolder folder;
    const std::string text = graph(
        std::string(rough_ball) +
        "'air': {'op': 'formula', 'expression': '0', 'min': -40, 'max': 40, 'voxel_size': 4},"
        "'wind': {'op': 'calculate', 'in': ['air'], 'expression': '-y / 9, x / 9, 4 * sin(x / 7)', 'kind': 'vector'},"
        "'half': {'op': 'formula', 'expression': 'x > 0', 'min': -30, 'max': 30, 'voxel_size': 3, 'kind': 'mask'},"
        "'moved': {'op': 'advect', 'in': {'volume': 'rock', 'velocity': 'wind'}},"
        "'soft': {'op': 'smooth_sdf', 'in': {'sdf': 'moved', 'within': 'half'}, 'steps': 2},"
        "'fog': {'op': 'to_fog', 'in': 'soft', 'depth': 6},"
        "'drift': {'op': 'advect', 'in': {'volume': 'fog', 'velocity': 'wind'}},"
        "'skin': {'op': 'adaptive_mesh', 'in': 'soft', 'adaptivity': 0.2},"
        "'balls': {'op': 'pack_spheres', 'in': 'soft', 'count': 20},"
        "'a': {'op': 'write_volume', 'in': 'drift', 'path': 'drift.nrrd'},"
        "'b': {'op': 'write_mesh', 'in': 'skin', 'path': 'skin.ply'},"
        "'c': {'op': 'write_mesh', 'in': 'balls', 'path': 'balls.ply'}");
    const auto bytes_on = [&](int threads) {
        CHECK(number(run(text, {}, threads), "balls.count") == 20);
        return read_file("drift.nrrd") + read_file("skin.ply") + read_file("balls.ply");
    };
    const std::string alone = bytes_on(1);
    for (const int threads : {2, 7}) CHECK(bool(bytes_on(threads) == alone));
}

TEST_CASE("the level-set operators refuse bad input with the remedy") {
    const InScratchFolder folder;
    const auto refusal = [](const std::string& node, const std::string& before = rough_ball) {
        write_file("job.json", graph(before + "'it': {" + node + "}, 'facts': {'op': 'measure', 'in': 'it'}"));
        const Outcome outcome = shell("voxflow run job.json --quiet --memory 256M");
        CHECK(outcome.status != 0);
        return outcome.err;
    };
    check_words(refusal("'op': 'advect', 'in': {'volume': 'rock', 'velocity': 'rock'}"), {"vector", "calculate"});
    check_words(refusal("'op': 'smooth_sdf', 'in': 'rock', 'steps': 1000000"), {"steps", "resample"});
    check_words(refusal("'op': 'to_fog', 'in': 'rock', 'depth': -1"), {"depth"});
    check_words(refusal("'op': 'pack_spheres', 'in': 'rock', 'count': 3, 'min_radius': -1"), {"min_radius"});
    check_words(refusal("'op': 'adaptive_mesh', 'in': 'rock', 'adaptivity': 2"), {"adaptivity"});
    check_words(refusal("'op': 'adaptive_mesh', 'in': 'foam', 'level': 0",
                        "'foam': {'op': 'formula', 'expression': 'sin(x)', 'min': 0, 'max': 2000, 'voxel_size': 1},"),
                {"--memory", "resample"});
}

} // namespace
} // namespace voxflow::test
