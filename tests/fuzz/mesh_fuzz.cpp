#include "fuzzing.hpp"

#include <voxflow/mesh/mesh.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    constexpr std::array suffixes{"ply", "obj", "stl", "off", "xyz", "gltf", "glb"};
    try {
        voxflow::fuzz::read_as("read_mesh", suffixes, {bytes, size}).as<voxflow::Mesh>().whole();
    } catch (const voxflow::Error&) {
    }
    return 0;
}
