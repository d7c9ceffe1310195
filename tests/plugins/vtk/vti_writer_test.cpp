#include "support/volume_files.hpp"

#include <voxflow/runtime/runner.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("samples of every type come back, on a mirrored and on a sheared lattice") {
    const InScratchFolder here;
    check_round_trips("a.vti", mirrored_directions);
    check_round_trips("a.vti", "(1,0,0) (0,2,0) (0,0.5,3)", ", 'compress': true, 'grid': 'a <&> b'");
    CHECK(loaded("a.vti", ", 'grid': 'a <&> b'").warnings == "");
}

TEST_CASE("large slices are compressed by rows") {
    const InScratchFolder here;
    std::string samples = arbitrary_bytes(5000);
    samples.resize(2100 * 2100, 'x');
    write_file("a.raw", samples);
    run(converter("a.raw", "a.vti", ", 'size': [2100, 2100, 1], 'type': 'uint8', 'unit': 'um'", ", 'compress': true"));
    const Loaded copy = loaded("a.vti");
    CHECK(bool(copy.samples == samples));
    check_words(copy.header, {"\"um\""});
}

TEST_CASE("vectors come back") {
    const InScratchFolder here;
    const Box box = Box::of_size({5, 4, 3}, {-2, 7, 1});
    const auto component = [&](int axis) {
        return block_of(box, SampleType::float32, [=](Index3 at) { return 100 * axis + at.x + 5 * at.y + 20 * at.z; });
    };
    const auto volume = [&](int axis) { return Volume::resident(component(axis), Kind::scalar); };
    const Runner runner;
    for (const bool compress : {false, true}) {
        runner.run_operator("write_volume",
                            {.parameters = {{"path", "a.vti"}, {"compress", compress}},
                             .inputs = {{"volume", Value(Volume::of_components({volume(0), volume(1), volume(2)}))}}});
        const Volume copy =
            runner.run_operator("read_volume", {.parameters = {{"path", "a.vti"}}}).outputs.at("volume").as<Volume>();
        CHECK(copy.lattice().map.origin == to_vec3(box.min));
        for (int axis = 0; axis < 3; ++axis)
            CHECK(same_samples(copy.component(axis).read(copy.bounds()), component(axis).moved_to({})));
    }
}

} // namespace
} // namespace voxflow::test
