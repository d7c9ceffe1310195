#include "fuzzing.hpp"

#include <voxflow/mesh/mesh.hpp>

/// Puts the input in the place of a cache entry. Whatever it holds, the result must stay the same.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    using namespace voxflow;
    const auto points = [] {
        const std::string job = R"({"voxflow": 1, "outputs": {"mesh": "cut"},
                                    "nodes": {"box": {"op": "box"}, "cut": {"op": "triangulate", "in": "box"}}})";
        const RunResult result = fuzz::runner().run_text(job, {.threads = 1, .cache = "cache"});
        const Mesh mesh = result.outputs.at("mesh").as<Mesh>();
        return mesh.whole().points;
    };
    static const std::vector<Vec3> right = points();
    static const std::filesystem::path entry = *std::filesystem::directory_iterator("cache");
    fuzz::save(entry, {bytes, size});
    if (points() != right) std::abort();
    return 0;
}
