#pragma once

#include "dicom/data_set.hpp"

#include <voxflow/core/sample_type.hpp>
#include <voxflow/core/vector.hpp>

#include <array>
#include <memory>

namespace voxflow::plugins::dicom {

/// Says how the pixels of a file are stored. All its frames share this.
struct Image {
    std::string file;
    /// This tells series apart, and is never shown.
    std::string series_uid;
    int columns = 0, rows = 0, frames = 1;
    int bits_allocated = 0, bits_stored = 0;
    /// The stored bits start so far above the lowest one.
    int shift = 0;
    bool is_signed = false, is_real = false, in_words = false;
    std::endian endian = std::endian::little;
    Codec codec = Codec::none;
    std::optional<std::uint64_t> deflated_from;
    /// This says why the pixels cannot be read, if they cannot. It is an error only if their series is chosen.
    std::string refusal;
    std::vector<std::string> warnings;

    /// Returns the type of a stored pixel. Single bits count as bytes.
    SampleType type() const;
    std::uint64_t pixel_count() const { return std::uint64_t(columns) * std::uint64_t(rows); }
};

/// A slice is one frame of an image.
struct Slice {
    /// These attributes can tell apart the slices at one position. The first that does so orders them.
    static constexpr std::array time_tags{Tag::temporal_index,  Tag::temporal_position,    Tag::trigger_time,
                                          Tag::echo_number,     Tag::frame_reference_time, Tag::acquisition_number,
                                          Tag::acquisition_time};

    std::shared_ptr<const Image> image;
    int frame = 0;
    /// These are the fragments of a compressed frame. For a plain one, this has the pixels of all frames.
    std::vector<ByteRange> bytes;

    /// These unit vectors point along a row and down a column.
    Vec3 across = {1, 0, 0}, down = {0, 1, 0};
    /// This is the size of a pixel in those two directions.
    std::optional<std::array<double, 2>> pixel_size;
    /// This is the centre of the first pixel.
    std::optional<Vec3> position;
    /// A file whose frames have no positions of their own may give that of its first.
    std::optional<Vec3> position_of_file;
    /// This is the number of the frame in its file, or that of a file of one frame in its series.
    std::optional<double> number;
    std::optional<double> stated_distance, stated_thickness;
    std::array<std::optional<double>, time_tags.size()> times;
    double slope = 1, intercept = 0;

    /// Returns the file's name, and the frame's number if it has several.
    std::string name() const;
};

/// Returns the slices of a data set that has pixels. Errors lack the file's name.
std::vector<Slice> slices_in(const DataSet& set, const File& file);

} // namespace voxflow::plugins::dicom
