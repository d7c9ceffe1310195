#pragma once

#include "io/codecs/decoders.hpp"
#include "io/volume_formats/data_files.hpp"

#include <voxflow/storage/dense_samples.hpp>
#include <voxflow/volume/volume_format.hpp>

/// Samples one after another in a file, x fastest: the body of most volume formats.
namespace voxflow::plugins::io {

struct DenseLayout {
    Lattice lattice;
    SampleType type = SampleType::uint8;
    std::endian endian = std::endian::little;
    std::uint64_t offset = 0; ///< of the samples in the file, or of the encoded data that hold them
    Encoding encoding = Encoding::raw;
    std::uint64_t skip = 0;              ///< decoded bytes before the samples
    std::uint64_t frames = 1, frame = 0; ///< how many volumes follow one another, and which one is wanted
    bool interleaved = false;            ///< each voxel holds its frames in a row

    bool nothing_follows = false; ///< in encoded data, whose length shows only as they are read
    std::uint64_t lines = 0;      ///< of text at `offset`, which come before the data
    bool at_end = false;          ///< raw samples are the last bytes of the file

    /// Of all frames. Throws past 2^62.
    std::uint64_t byte_count() const;
    /// Takes the frame that the user wants, and warns if there was a choice and the user has not made it.
    void choose_frame(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context);
};

/// A volume that reads its boxes from the file. Throws at once if the file is too short.
Volume read_dense(File file, const DenseLayout& layout);
/// The same for files that a header names, each of which is laid out alike and holds an equal share.
Volume read_dense(const std::filesystem::path& header, const DataFiles& files, const DenseLayout& layout,
                  Context& context);

/// Ends the file with `head` and the samples within the bounds, little-endian, as raw, gzip or zlib data.
void write_dense(const Volume& volume, File& file, Encoding encoding, std::string_view head = {});

} // namespace voxflow::plugins::io
