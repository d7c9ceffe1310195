#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::vtk {

/// Says where and how an XML file stores the binary values of one array. A header of some words comes first. It has the
/// number of bytes, or for compressed values the number of blocks, the sizes of a block and of the last one, and the
/// compressed size of each.
struct BinaryArray {
    std::uint64_t offset = 0;
    bool is_base64 = false;
    std::size_t word_bytes = 4;
    std::endian endian = std::endian::little;
    /// This is the name of VTK's compressor, or empty.
    std::string compressor = {};
    SampleType type = SampleType::uint8;

    /// Reads the header, and returns stretches that can be decoded side by side. Throws unless they make `size` bytes
    /// and lie within the file.
    std::vector<Stretch> locate(const File& file, std::uint64_t size) const;
};

} // namespace voxflow::plugins::vtk
