#include "dicom/slice.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>

#include <algorithm>

namespace voxflow::plugins::dicom {
namespace {

int whole_number(const DataSet& set, Tag tag, std::string_view meaning, int least, int most,
                 std::optional<int> otherwise = std::nullopt) {
    const std::optional<double> given = set.common.number(tag);
    if (!given && otherwise) return *otherwise;
    if (!given || *given < least || *given > most)
        throw Error("the file is damaged: its {} is missing, or not from {} to {}", meaning, least, most);
    return int(*given);
}

std::string refusal_of(const DataSet& set, const Image& image) {
    if (set.common.number(Tag::samples_per_pixel) > 1) return "it holds colour pictures; only grey ones can be read";
    if (!set.codec) {
        // Only the standard's own identifiers are repeated, since any other could be any text.
        const std::string_view syntax = set.common.text(Tag::transfer_syntax);
        const bool is_standard = syntax.starts_with("1.2.840.10008.1.2") && syntax.size() < 28 &&
                                 syntax.find_first_not_of("0123456789.") == std::string_view::npos;
        return fmt::format("the codec of its transfer syntax{} is not supported; RLE, JPEG, JPEG-LS and JPEG 2000 are",
                           is_standard ? fmt::format(" {}", syntax) : "");
    }
    const int bits = image.bits_allocated;
    const bool is_plain = image.codec == Codec::none;
    const bool is_known = image.is_real ? is_plain && bits == (set.pixels->tag == Tag::float_pixels ? 32 : 64)
                                        : bits == 8 || bits == 16 || bits == 32 || (is_plain && bits == 1);
    return is_known ? "" : fmt::format("pixels of {} bits are not supported in this form", bits);
}

Image image_of(const DataSet& set, const PixelData& pixels, const File& file) {
    Image image;
    image.file = file.name();
    image.series_uid = set.common.text(Tag::series_uid);
    image.columns = whole_number(set, Tag::columns, "number of columns", 1, 65535);
    image.rows = whole_number(set, Tag::rows, "number of rows", 1, 65535);
    image.frames = std::max(1, whole_number(set, Tag::frame_count, "number of frames", 0, 1 << 24, 1));
    const int bits = whole_number(set, Tag::bits_allocated, "number of allocated bits", 1, 64);
    image.bits_allocated = bits;
    image.is_real = pixels.tag != Tag::pixels;
    image.bits_stored =
        image.is_real ? bits : whole_number(set, Tag::bits_stored, "number of stored bits", 1, bits, bits);
    image.is_signed = bits > 1 && set.common.number(Tag::pixel_representation) == 1;
    image.in_words = pixels.in_words;
    image.endian = set.endian;
    image.codec = set.codec.value_or(Codec::none);
    image.deflated_from = set.deflated_from;
    // The JPEG codecs give the stored bits alone.
    if (const double high = set.common.number(Tag::high_bit).value_or(0); high < bits && image.codec <= Codec::rle)
        image.shift = std::max(0, int(std::max(high, 0.0)) + 1 - image.bits_stored);
    image.refusal = refusal_of(set, image);
    if (!set.common.text(Tag::modality_lut).empty())
        image.warnings.emplace_back("the stored values are read, without its modality lookup table; map them with "
                                    "calculate");
    if (set.common.text(Tag::photometric_interpretation) == "PALETTE COLOR")
        image.warnings.emplace_back("the indices of its palette are read, and not their colours");
    if (set.common.text(Tag::image_type).find("MOSAIC") != std::string_view::npos)
        image.warnings.emplace_back("it is a mosaic, whose slices are read side by side as one; convert it to NIfTI "
                                    "first, as dcm2niix does");
    return image;
}

/// Returns whether a fragment starts as a frame of JPEG, JPEG-LS or JPEG 2000 does.
bool starts_frame(const File& file, const ByteRange& fragment) {
    std::string start(std::min<std::uint64_t>(fragment.size, 8), '\0');
    file.read_at(fragment.offset, std::as_writable_bytes(std::span(start)));
    return start.starts_with("\xff\xd8\xff") || start.starts_with("\xff\x4f\xff\x51") || start.ends_with("jP  ");
}

/// Deals out the fragments among the frames. The table of offsets says how, unless it is empty.
std::vector<std::vector<ByteRange>> fragments_of_frames(const PixelData& pixels, std::size_t count, const File& file) {
    if (count == 1) return {pixels.fragments};
    const bool one_each = pixels.fragments.size() == count;
    std::vector<std::uint32_t> table(pixels.bytes.size == 4 * count ? count : 0);
    file.read_at(pixels.bytes.offset, std::as_writable_bytes(std::span(table)));
    std::vector<std::vector<ByteRange>> frames;
    for (const ByteRange& fragment : pixels.fragments) {
        const std::uint64_t offset = fragment.offset - pixels.fragments.front().offset;
        const bool is_listed = frames.size() < table.size() && table[frames.size()] == offset;
        if (frames.empty() || one_each || is_listed || (table.empty() && starts_frame(file, fragment)))
            frames.emplace_back();
        frames.back().push_back(fragment);
    }
    if (frames.size() != count)
        throw Error("the header promises {} frames, but the file holds {}", count, frames.size());
    return frames;
}

/// Gives the attributes of one frame: its own, or else those of the file.
struct FrameAttributes {
    const Attributes &own, &common;

    const Attributes& holder(Tag tag) const { return own.text(tag).empty() ? common : own; }
    std::optional<double> number(Tag tag) const { return holder(tag).number(tag); }
    /// Returns either no numbers or `count`.
    std::vector<double> numbers(Tag tag, std::size_t count, std::string_view meaning) const {
        std::vector<double> found = holder(tag).numbers(tag);
        if (!found.empty() && found.size() != count)
            throw Error("the file is damaged: its {} has {} numbers in place of {}", meaning, found.size(), count);
        return found;
    }
    /// Returns a number that only helps, and whose faults are therefore passed over.
    std::optional<double> hint(Tag tag) const {
        try {
            return number(tag);
        } catch (const Error&) {
            return std::nullopt;
        }
    }
};

void orient(Slice& slice, const FrameAttributes& attributes) {
    if (const auto cosines = attributes.numbers(Tag::orientation, 6, "orientation"); !cosines.empty()) {
        slice.across = normalized({cosines[0], cosines[1], cosines[2]});
        const Vec3 down = normalized({cosines[3], cosines[4], cosines[5]});
        if (!(length(cross(slice.across, down)) > 0.999))
            throw Error("the file is damaged: its rows and columns are not at right angles");
        // The cosines have few digits, which must not make the lattice sheared.
        slice.down = normalized(down - slice.across * dot(slice.across, down));
    }
    for (const Tag tag : {Tag::pixel_spacing, Tag::imager_pixel_spacing, Tag::scanned_pixel_spacing}) {
        // The first number is the distance between rows.
        const auto sizes = attributes.numbers(tag, 2, "pixel spacing");
        if (sizes.empty() || sizes[0] <= 0 || sizes[1] <= 0) continue;
        slice.pixel_size = {sizes[1], sizes[0]};
        return;
    }
}

/// The frames of an RT dose have `offsets` along their normal. Other frames may lack a position of their own.
std::optional<Vec3> position_of(const Slice& slice, const FrameAttributes& attributes,
                                const std::vector<double>& offsets) {
    const Vec3 normal = cross(slice.across, slice.down);
    const auto numbers = attributes.numbers(Tag::position, 3, "position");
    const bool is_alone = slice.image->frames == 1;
    if (numbers.empty()) {
        const auto location = is_alone ? attributes.hint(Tag::slice_location) : std::nullopt;
        return location ? std::optional(normal * *location) : std::nullopt;
    }
    const Vec3 position{numbers[0], numbers[1], numbers[2]};
    if (is_alone || !attributes.own.text(Tag::position).empty()) return position;
    if (offsets.empty()) return std::nullopt;
    if (offsets.size() < std::size_t(slice.image->frames))
        throw Error("the file is damaged: it has {} frames, but offsets for {}", slice.image->frames, offsets.size());
    return position + normal * (offsets[std::size_t(slice.frame)] - offsets.front());
}

void describe(Slice& slice, const FrameAttributes& attributes, const std::vector<double>& offsets) {
    orient(slice, attributes);
    slice.position = position_of(slice, attributes, offsets);
    if (const auto first = attributes.numbers(Tag::position, 3, "position"); !slice.position && !first.empty())
        slice.position_of_file = Vec3{first[0], first[1], first[2]};
    slice.number = slice.image->frames > 1 ? std::optional<double>(slice.frame) : attributes.hint(Tag::instance_number);
    slice.stated_distance = attributes.hint(Tag::spacing_between_slices);
    slice.stated_thickness = attributes.hint(Tag::slice_thickness);
    for (std::size_t index = 0; index < slice.times.size(); ++index)
        slice.times[index] = attributes.hint(Slice::time_tags[index]);
    slice.slope = attributes.number(Tag::dose_scaling).value_or(attributes.number(Tag::slope).value_or(1));
    slice.intercept = attributes.number(Tag::intercept).value_or(0);
    // Some writers mean "none" by a slope of 0.
    if (slice.slope == 0) slice.slope = 1;
}

} // namespace

SampleType Image::type() const {
    if (is_real) return bits_allocated == 32 ? SampleType::float32 : SampleType::float64;
    if (bits_allocated <= 8) return is_signed ? SampleType::int8 : SampleType::uint8;
    if (bits_allocated <= 16) return is_signed ? SampleType::int16 : SampleType::uint16;
    return is_signed ? SampleType::int32 : SampleType::uint32;
}

std::string Slice::name() const {
    return image->frames == 1 ? image->file : fmt::format("frame {} of {}", frame, image->file);
}

std::vector<Slice> slices_in(const DataSet& set, const File& file) {
    if (!set.pixels) return {};
    const PixelData& pixels = *set.pixels;
    const auto image = std::make_shared<const Image>(image_of(set, pixels, file));
    const auto count = std::size_t(image->frames);
    std::vector<std::vector<ByteRange>> fragments;
    if (pixels.fragments.empty()) {
        const std::uint64_t promised = (image->pixel_count() * count * std::uint64_t(image->bits_allocated) + 7) / 8;
        if (promised > pixels.bytes.size)
            throw Error("the header promises {} bytes of pixels, but the file holds {}", promised, pixels.bytes.size);
    } else if (image->refusal.empty()) {
        fragments = fragments_of_frames(pixels, count, file);
    }
    if (!set.frames.empty() && set.frames.size() < count)
        throw Error("the file is damaged: it has {} frames, but describes {}", count, set.frames.size());

    require_memory(double(count) * sizeof(Slice), "the list of its frames");
    const std::vector<double> offsets = set.common.numbers(Tag::grid_frame_offsets);
    const Attributes none;
    std::vector<Slice> slices(count);
    for (std::size_t frame = 0; frame < count; ++frame) {
        check_cancelled();
        Slice& slice = slices[frame];
        slice.image = image;
        slice.frame = int(frame);
        slice.bytes = fragments.empty() ? std::vector{pixels.bytes} : std::move(fragments[frame]);
        describe(slice, {set.frames.empty() ? none : set.frames[frame], set.common}, offsets);
    }
    return slices;
}

} // namespace voxflow::plugins::dicom
