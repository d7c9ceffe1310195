#pragma once

#include <voxflow/files.hpp>
#include <voxflow/volume.hpp>

/// Samples one after another in a file, x fastest: the body of most volume formats.
namespace voxflow::io {

struct DenseLayout {
    Lattice lattice;
    SampleType type = SampleType::uint8;
    std::endian endian = std::endian::little;
    std::uint64_t offset = 0; ///< of the samples in the file, or of the gzip data that hold them
    bool gzip = false;
    std::uint64_t skip = 0;              ///< decoded bytes before the samples
    std::uint64_t frames = 1, frame = 0; ///< how many volumes follow one another, and which one is wanted

    bool nothing_follows = false; ///< in gzip data, whose length shows only as they are read

    /// Of all frames. Throws past 2^62.
    std::uint64_t byte_count() const;
};

/// A volume that reads its boxes from the file. Throws at once if the file is too short.
Volume read_dense(File file, const DenseLayout& layout);

/// Appends the samples within the bounds, little-endian. A mask becomes bytes of 0 and 1.
void write_dense(const Volume& volume, File& file, bool gzip);

} // namespace voxflow::io
