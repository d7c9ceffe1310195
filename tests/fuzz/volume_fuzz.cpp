#include "fuzzing.hpp"

#include <voxflow/volume/vectors.hpp>

/// Reads the input as a volume file, and then a box at each end of it. The build defines SUFFIXES for each target.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    using namespace voxflow;
    constexpr std::array suffixes{SUFFIXES};
    try {
        const Volume volume = components_of(fuzz::read_as("read_volume", suffixes, {bytes, size}).as<Volume>()).back();
        volume.read(Box::of_size({20, 20, 20}, volume.bounds().min));
        volume.read({volume.bounds().max - Index3::all(9), volume.bounds().max});
    } catch (const Error&) {
    }
    return 0;
}
