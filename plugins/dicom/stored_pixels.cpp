#include "dicom/stored_pixels.hpp"

#include "dicom/decoder/decoder_pool.hpp"

#include <voxflow/core/file_errors.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/storage/stretches.hpp>

namespace voxflow::plugins::dicom {
namespace {

std::string bytes_in(const File& file, const std::vector<ByteRange>& ranges) {
    std::string bytes;
    for (const ByteRange& range : ranges) {
        bytes.resize(bytes.size() + range.size);
        file.read_at(range.offset, std::as_writable_bytes(std::span(bytes).last(range.size)));
    }
    return bytes;
}

/// In a big-endian file of 16-bit words, the two bytes of each word are swapped whatever the size of a pixel.
bool has_swapped_words(const Image& image) {
    return image.endian == std::endian::big && image.in_words && image.bits_allocated < 16;
}

/// Returns the pixels of a plain frame. Frames of single bits need not start at a whole byte, and become bytes.
std::string plain_pixels(const Slice& slice, const File& file) {
    const Image& image = *slice.image;
    const std::uint64_t bits = image.pixel_count() * std::uint64_t(image.bits_allocated);
    const std::uint64_t first_bit = bits * std::uint64_t(slice.frame), start = first_bit / 16 * 2;
    const std::uint64_t end = std::min((first_bit + bits + 15) / 16 * 2, slice.bytes.front().size);
    std::string bytes = bytes_in(file, {{slice.bytes.front().offset + start, end - start}});
    bytes.resize(bytes.size() + bytes.size() % 2);
    if (has_swapped_words(image)) swap_bytes(std::as_writable_bytes(std::span(bytes)), SampleType::uint16);
    if (image.bits_allocated > 1) return bytes.substr(first_bit % 16 / 8, bits / 8);
    std::string pixels(bits, '\0');
    for (std::uint64_t pixel = 0, bit = first_bit % 16; pixel < bits; ++pixel, ++bit)
        pixels[pixel] = char(bytes[bit / 8] >> bit % 8 & 1);
    return pixels;
}

/// Holds what the slices of a volume share while they are decoded.
class SliceDecoder {
public:
    std::string pixels_of(const Slice& slice, const File& file) {
        const Image& image = *slice.image;
        if (image.codec == Codec::none)
            return image.deflated_from ? plain_pixels(slice, *inflated_once(image, *image.deflated_from, file))
                                       : plain_pixels(slice, file);
        const DecodeRequest request{image.codec,
                                    std::uint32_t(image.columns),
                                    std::uint32_t(image.rows),
                                    std::uint32_t(image.bits_allocated),
                                    std::uint32_t(image.bits_stored),
                                    image.is_signed ? 1U : 0U};
        return pool_.decode(request, bytes_in(file, slice.bytes));
    }

private:
    /// Only a file of several frames is kept, so that a long series needs few descriptors.
    std::shared_ptr<const File> inflated_once(const Image& image, std::uint64_t offset, const File& file) {
        if (image.frames == 1) return std::make_shared<File>(inflated(file, offset));
        const std::lock_guard lock(inflating_);
        std::shared_ptr<const File>& kept = inflated_[image.file];
        if (!kept) kept = std::make_shared<File>(inflated(file, offset));
        return kept;
    }

    DecoderPool pool_;
    std::mutex inflating_;
    std::map<std::string, std::shared_ptr<const File>> inflated_;
};

Stretch stretch_of(const Slice& slice, const std::shared_ptr<SliceDecoder>& decoder) {
    const Image& image = *slice.image;
    if (!image.refusal.empty()) throw Error("{}", image.refusal);
    const std::uint64_t size = image.pixel_count() * size_of(image.type());
    if (image.codec == Codec::none && !image.deflated_from && image.bits_allocated > 1 && !has_swapped_words(image))
        return {image.file, size, slice.bytes.front().offset + size * std::uint64_t(slice.frame), image.endian};
    if (image.codec != Codec::none) DecoderPool::require_program();
    const auto decode = [slice, decoder, size](const File& file, const Stretch::Sink& sink) {
        const std::string pixels = naming_file(file.name(), [&] {
            // GDCM holds several copies of a frame.
            require_memory(6 * double(size), "decoding one of its slices");
            return decoder->pixels_of(slice, file);
        });
        sink(std::as_bytes(std::span(pixels)));
    };
    return {.file = image.file, .size = size, .decode = decode};
}

} // namespace

Volume stored_pixels(const Lattice& lattice, const std::vector<Slice>& slices) {
    const auto decoder = std::make_shared<SliceDecoder>();
    std::vector<Stretch> stretches;
    for (const Slice& slice : slices)
        stretches.push_back(naming_file(slice.image->file, [&] { return stretch_of(slice, decoder); }));
    return read_stretches(lattice, slices.front().image->type(), std::move(stretches));
}

} // namespace voxflow::plugins::dicom
