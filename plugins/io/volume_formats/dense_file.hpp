#pragma once

#include "io/volume_formats/data_files.hpp"

#include <voxflow/storage/decoders.hpp>
#include <voxflow/storage/dense_samples.hpp>
#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::io {

/// A dense layout tells where a file has its samples, which follow one another with x fastest. That is the body of most
/// volume formats.
struct DenseLayout {
    Lattice lattice;
    SampleType type = SampleType::uint8;
    std::endian endian = std::endian::little;
    /// The samples, or the encoded data that hold them, start at this byte of the file.
    std::uint64_t offset = 0;
    Encoding encoding = Encoding::raw;
    /// This many bytes come before the samples. They are counted after decompressing, but before text is decoded.
    std::uint64_t skip = 0;
    /// The file holds `frames` volumes, of which number `frame` is wanted.
    std::uint64_t frames = 1, frame = 0;
    /// This many frames are interleaved. It is 1 if the frames follow one another.
    std::uint64_t sample_stride = 1;
    /// Interleaved frames take turns after this many voxels, which are one voxel, one row or one slice.
    std::uint64_t run = 1;
    /// In a file of vectors each component counts as a frame, and the three of a vector are this many frames apart.
    /// `frame` is then that of the first. This is 0 in any other file.
    std::uint64_t component_step = 0;

    /// Encoded data must end with the samples. Their length shows only as they are read.
    bool nothing_follows = false;
    /// This many lines of text stand at `offset`, before the data.
    std::uint64_t lines = 0;
    /// The samples are the last bytes of the file, or of what it decompresses to.
    bool at_end = false;

    /// Returns the bytes of all frames together. Throws if they are more than 2^62.
    std::uint64_t byte_count() const;
    /// Takes the frame that the user wants, and warns if there was a choice and the user has not made it.
    void choose_frame(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context);
    /// Returns how many volumes a user can choose from. Three frames that are the components of vectors count as one.
    std::uint64_t choices() const { return component_step > 0 ? frames / 3 : frames; }
};

/// Returns a scalar or vector volume that reads its boxes from the file. Throws at once if the file is too short.
Volume read_dense(File file, const DenseLayout& layout);

/// This is what a NRRD or MetaImage header says of its samples.
struct DenseHeader {
    DenseLayout layout;
    /// These files hold equal shares of the samples, each in the same layout. Without them, the samples follow the
    /// header.
    std::optional<DataFiles> data_files = {};
    LengthUnit unit = LengthUnit::none;
    /// The stored components of a vector lie along these directions of the lattice's world.
    std::array<Vec3, 3> component_axes = Affine().axes;
    /// The warnings lack the file's name.
    std::vector<std::string> warnings = {};
};

/// Has `parse` read the header of a file, and returns the frame that the user wants. The errors of `parse` get the
/// file's name in front.
Volume read_with_header(const std::filesystem::path& path, DenseHeader (*parse)(const File&),
                        const VolumeReadOptions& options, Context& context);

/// Lists the frames of such a file.
std::vector<FileChoices> frames_in_header(DenseHeader (*parse)(const File&), const std::filesystem::path& path,
                                          Context& context);

/// Appends `head` and then the samples within the bounds, little-endian, as raw, gzip or zlib data.
void write_dense(const Volume& volume, File& file, Encoding encoding, std::string_view head = {});

/// Checks the options of a format that is compressed only if the file's name ends in .gz.
void require_gz_for_compression(const std::filesystem::path& path, const VolumeWriteOptions& options);

/// Says that all ranks can write a file together unless it is compressed. It suits the users of `write_dense`.
bool unless_compressed(const std::filesystem::path& path, const VolumeWriteOptions& options);

} // namespace voxflow::plugins::io
