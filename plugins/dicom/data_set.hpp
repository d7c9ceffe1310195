#pragma once

#include "dicom/decoder/messages.hpp"
#include "dicom/tags.hpp"

#include <voxflow/core/files.hpp>

#include <bit>
#include <map>
#include <optional>
#include <vector>

/// GDCM's own reader aborts on damaged files, takes short ones for whole, and does not tell where pixels lie. So the
/// elements of a file are walked here, by part 5 of the standard. Errors lack the file's name, and quote none of its
/// text.
namespace voxflow::plugins::dicom {

/// Holds the values of those attributes that have a `Tag`. Binary numbers have been turned into text.
class Attributes {
public:
    void set(Tag tag, std::string_view value);
    /// Returns the value without its padding. It is empty if the attribute is missing.
    std::string_view text(Tag tag) const;
    /// Returns all numbers of a value, or none if the attribute is missing. Throws if one is no finite number.
    std::vector<double> numbers(Tag tag) const;
    /// Returns the first number of a value.
    std::optional<double> number(Tag tag) const;

private:
    std::map<Tag, std::string> values_;
};

struct ByteRange {
    std::uint64_t offset = 0, size = 0;
};

struct PixelData {
    Tag tag = Tag::pixels;
    /// Says that the pixels are stored as 16-bit words, which matters to bytes in a big-endian file.
    bool in_words = false;
    /// This holds the pixels if they are plain, and otherwise the table of the frames' offsets.
    ByteRange bytes = {};
    std::vector<ByteRange> fragments = {};
};

struct DataSet {
    /// These hold for all frames, and include the shared functional groups.
    Attributes common;
    /// An enhanced image has the functional groups of each frame.
    std::vector<Attributes> frames;
    /// An image of nuclear medicine has its position and orientation among the attributes of its detectors.
    std::vector<Attributes> detectors;

    std::endian endian = std::endian::little;
    /// This is unset for a compression that cannot be decoded.
    std::optional<Codec> codec = Codec::none;
    /// A deflated data set starts at this byte of the file. The ranges of its pixels then count within `inflated`.
    std::optional<std::uint64_t> deflated_from;
    std::optional<PixelData> pixels;
};

/// Returns whether a file has the mark of DICOM after its preamble.
bool has_dicom_mark(const File& file);

/// Reads a file up to its pixels. One without the mark must start with its first element. Throws if any element reaches
/// past the end of the file.
DataSet read_data_set(const File& file);

/// Returns a scratch file with a deflated data set.
File inflated(const File& file, std::uint64_t offset);

} // namespace voxflow::plugins::dicom
