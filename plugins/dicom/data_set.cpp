#include "dicom/data_set.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/storage/decoders.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace voxflow::plugins::dicom {
namespace {

constexpr std::uint64_t preamble_bytes = 128, undefined_length = 0xffff'ffff;
constexpr std::string_view dicom_mark = "DICM";

/// Says what is done with an element. The sequences of functional groups are flattened into the attributes of a frame.
enum class Handling { skip, text, short_number, long_number, flatten, frames, detectors, note };

Handling handling_of(Tag tag) {
    using enum Tag;
    constexpr std::array texts{
        storage_class,        transfer_syntax,        acquisition_time, slice_thickness,
        echo_number,          spacing_between_slices, trigger_time,     imager_pixel_spacing,
        series_uid,           acquisition_number,     instance_number,  position,
        orientation,          temporal_position,      slice_location,   photometric_interpretation,
        frame_count,          pixel_spacing,          intercept,        slope,
        frame_reference_time, grid_frame_offsets,     dose_scaling,     image_type,
        scanned_pixel_spacing};
    constexpr std::array shorts{samples_per_pixel,   rows, columns, bits_allocated, bits_stored, high_bit,
                                pixel_representation};
    constexpr std::array groups{shared_groups,     frame_content,  plane_position,
                                plane_orientation, pixel_measures, value_transformation};
    if (std::ranges::count(texts, tag) > 0) return Handling::text;
    if (std::ranges::count(shorts, tag) > 0) return Handling::short_number;
    if (std::ranges::count(groups, tag) > 0) return Handling::flatten;
    if (tag == temporal_index) return Handling::long_number;
    if (tag == frame_groups) return Handling::frames;
    if (tag == detectors) return Handling::detectors;
    return tag == modality_lut ? Handling::note : Handling::skip;
}

std::string spelled(Tag tag) {
    return fmt::format("({:04X},{:04X})", std::uint32_t(tag) >> 16, std::uint32_t(tag) & 0xffff);
}

std::string_view unpadded(std::string_view text) {
    constexpr std::string_view padding(" \0", 2);
    text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
    return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// Returns whether two bytes can name a value representation.
bool is_representation(std::string_view name) {
    return std::ranges::all_of(name, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
}

struct Syntax {
    bool is_explicit = true;
    std::endian endian = std::endian::little;
};

/// Walks the elements of a file from front to back.
class ElementWalker {
public:
    ElementWalker(const File& file, std::uint64_t offset, DataSet& set)
        : file_(file), size_(file.size()), offset_(offset), set_(set) {}

    std::uint64_t offset() const { return offset_; }

    void read_meta_group() {
        while (size_ - offset_ >= 2 && ahead(2) == std::string_view("\2\0", 2))
            read_value(next_element({}), {}, &set_.common, 0);
    }

    /// Returns the syntax that the next element seems to have. Some files name another than they use, and some none.
    Syntax apparent_syntax() {
        const std::string_view start = ahead(6);
        const bool is_explicit = is_representation(start.substr(4));
        return {is_explicit, is_explicit && start[0] == 0 && start[1] != 0 ? std::endian::big : std::endian::little};
    }

    void read_until_pixels(Syntax syntax) {
        while (offset_ < size_) {
            const Element element = next_element(syntax);
            if (element.tag == Tag::pixels || element.tag == Tag::float_pixels || element.tag == Tag::double_pixels) {
                locate_pixels(element, syntax);
                return;
            }
            read_value(element, syntax, &set_.common, 0);
        }
    }

private:
    struct Element {
        Tag tag;
        std::string representation = {};
        std::uint64_t length = 0;
    };

    void require(std::uint64_t count) const {
        if (count > size_ - offset_)
            throw Error("the file is cut short or damaged: {} bytes should follow byte {}, but it ends at {}", count,
                        offset_, size_);
    }
    [[noreturn]] void refuse(std::string_view fault) const {
        throw Error("the file is damaged before byte {}: {}", offset_, fault);
    }
    ByteRange skip(std::uint64_t count) {
        require(count);
        return {std::exchange(offset_, offset_ + count), count};
    }

    /// Returns the next bytes, which stay valid until the next call.
    std::string_view ahead(std::size_t count) {
        require(count);
        if (offset_ + count > buffer_start_ + buffer_.size()) {
            buffer_start_ = offset_;
            buffer_.resize(std::min(std::max<std::uint64_t>(count, 8192), size_ - offset_));
            file_.read_at(offset_, std::as_writable_bytes(std::span(buffer_)));
        }
        return std::string_view(buffer_).substr(offset_ - buffer_start_, count);
    }
    std::string_view take(std::size_t count) {
        const std::string_view bytes = ahead(count);
        offset_ += count;
        return bytes;
    }
    std::uint32_t take_number(std::size_t count, Syntax syntax) {
        const std::string_view bytes = take(count);
        std::uint32_t number = 0;
        for (std::size_t place = 0; place < count; ++place)
            number = number << 8 | std::uint8_t(bytes[syntax.endian == std::endian::big ? place : count - 1 - place]);
        return number;
    }

    Element next_element(Syntax syntax) {
        constexpr std::array<std::string_view, 13> with_long_length{"OB", "OD", "OF", "OL", "OV", "OW", "SQ",
                                                                    "SV", "UC", "UN", "UR", "UT", "UV"};
        const std::uint32_t group = take_number(2, syntax);
        Element element{Tag(group << 16 | take_number(2, syntax))};
        // Some writers put implicit elements among explicit ones.
        if (syntax.is_explicit && group != 0xfffe && is_representation(ahead(2))) element.representation = take(2);
        const bool is_long = std::ranges::count(with_long_length, element.representation) > 0;
        if (is_long) skip(2);
        element.length = take_number(is_long || element.representation.empty() ? 4 : 2, syntax);
        return element;
    }

    /// Enters a value among the attributes if it is wanted. Without attributes it only steps over it.
    void read_value(const Element& element, Syntax syntax, Attributes* attributes, int depth) {
        constexpr std::uint64_t longest_text = 1 << 20;
        if (element.tag >= Tag::item) refuse("an item stands outside a sequence");
        Handling handling = attributes != nullptr ? handling_of(element.tag) : Handling::skip;
        const auto is_list = [&] { return handling == Handling::frames || handling == Handling::detectors; };
        if (is_list() && depth > 0) handling = Handling::skip;
        if (handling == Handling::note && element.length > 0) attributes->set(element.tag, "present");
        const std::size_t width = handling == Handling::short_number ? 2 : handling == Handling::long_number ? 4 : 0;
        if (handling == Handling::flatten || is_list() || element.length == undefined_length) {
            read_items(element, element.representation == "UN" ? Syntax{false} : syntax, handling, attributes, depth);
        } else if (handling == Handling::text && element.length <= longest_text) {
            attributes->set(element.tag, take(element.length));
        } else if (width > 0 && element.length >= width) {
            attributes->set(element.tag, std::to_string(take_number(width, syntax)));
            skip(element.length - width);
        } else {
            skip(element.length);
        }
    }

    /// Calls `read` for each element within so many bytes, or up to the delimiter if their number is undefined.
    template <class Read>
    void for_each_within(std::uint64_t length, Tag delimiter, Syntax syntax, Read read) {
        const bool is_delimited = length == undefined_length;
        if (!is_delimited) require(length);
        const std::uint64_t end = offset_ + length;
        while (is_delimited || offset_ < end) {
            const Element element = next_element(syntax);
            if (element.tag != delimiter) read(element);
            else if (is_delimited) return;
        }
        if (offset_ != end) refuse("an element reaches past the end of its sequence");
    }

    void read_items(const Element& sequence, Syntax syntax, Handling handling, Attributes* attributes, int depth) {
        constexpr int deepest = 64;
        if (depth > deepest) refuse("its sequences are nested too deeply");
        for_each_within(sequence.length, Tag::sequence_end, syntax, [&](const Element& item) {
            check_cancelled();
            if (item.tag != Tag::item) refuse("a sequence holds something that is no item");
            Attributes* const target = handling == Handling::frames      ? &set_.frames.emplace_back()
                                       : handling == Handling::detectors ? &set_.detectors.emplace_back()
                                       : handling == Handling::flatten   ? attributes
                                                                         : nullptr;
            if (target == nullptr && item.length != undefined_length) skip(item.length);
            else
                for_each_within(item.length, Tag::item_end, syntax,
                                [&](const Element& element) { read_value(element, syntax, target, depth + 1); });
        });
    }

    void locate_pixels(const Element& element, Syntax syntax) {
        PixelData pixels{element.tag, element.representation == "OW"};
        if (element.length != undefined_length) {
            pixels.bytes = skip(element.length);
        } else {
            for_each_within(element.length, Tag::sequence_end, syntax, [&](const Element& item) {
                if (item.tag != Tag::item) refuse("its compressed pixels hold something that is no fragment");
                pixels.fragments.push_back(skip(item.length));
            });
            if (pixels.fragments.size() < 2) refuse("its compressed pixels have no fragment");
            pixels.bytes = pixels.fragments.front();
            pixels.fragments.erase(pixels.fragments.begin());
        }
        set_.pixels = std::move(pixels);
    }

    const File& file_;
    std::uint64_t size_, offset_, buffer_start_ = 0;
    std::string buffer_;
    DataSet& set_;
};

/// Returns the codec of a transfer syntax whose pixels lie in fragments.
std::optional<Codec> codec_of(std::string_view syntax) {
    constexpr std::string_view root = "1.2.840.10008.1.2.";
    if (!syntax.starts_with(root)) return std::nullopt;
    syntax.remove_prefix(root.size());
    if (syntax == "5") return Codec::rle;
    for (const std::string_view process : {"4.50", "4.51", "4.53", "4.55", "4.57", "4.70"})
        if (syntax == process) return Codec::jpeg;
    if (syntax == "4.80" || syntax == "4.81") return Codec::jpeg_ls;
    if (syntax == "4.90" || syntax == "4.91") return Codec::jpeg_2000;
    return std::nullopt;
}

/// Takes the position and orientation of the first detector, if the image has none. Zeros stand for "unknown".
void place_by_detector(DataSet& set) {
    if (set.detectors.empty()) return;
    for (const Tag tag : {Tag::position, Tag::orientation}) {
        const std::string_view value = set.detectors.front().text(tag);
        if (set.common.text(tag).empty() && value.find_first_of("123456789") != std::string_view::npos)
            set.common.set(tag, value);
    }
}

} // namespace

void Attributes::set(Tag tag, std::string_view value) {
    if (!unpadded(value).empty()) values_[tag] = unpadded(value);
}

std::string_view Attributes::text(Tag tag) const {
    const auto found = values_.find(tag);
    return found == values_.end() ? std::string_view() : found->second;
}

std::vector<double> Attributes::numbers(Tag tag) const {
    std::vector<double> found;
    for (std::string_view rest = text(tag); !rest.empty();) {
        const std::size_t length = std::min(rest.find('\\'), rest.size());
        std::string_view word = unpadded(rest.substr(0, length));
        if (word.starts_with('+')) word.remove_prefix(1);
        double value = 0;
        const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
        if (error != std::errc{} || stop != word.data() + word.size() || !std::isfinite(value))
            throw Error("the attribute {} should hold numbers, but does not", spelled(tag));
        found.push_back(value);
        rest.remove_prefix(std::min(length + 1, rest.size()));
    }
    return found;
}

std::optional<double> Attributes::number(Tag tag) const {
    const std::vector<double> all = numbers(tag);
    return all.empty() ? std::nullopt : std::optional(all.front());
}

bool has_dicom_mark(const File& file) {
    std::string mark(dicom_mark.size(), '\0');
    if (file.size() < preamble_bytes + mark.size()) return false;
    file.read_at(preamble_bytes, std::as_writable_bytes(std::span(mark)));
    return mark == dicom_mark;
}

File inflated(const File& file, std::uint64_t offset) {
    File scratch = File::scratch();
    const Decoder decode = decoder_of(file, offset, Encoding::deflate);
    std::vector<std::byte> buffer(256 << 10);
    for (std::size_t count = decode(buffer); count > 0; count = decode(buffer)) {
        check_cancelled();
        scratch.append(as_text(std::span(buffer).first(count)));
    }
    return scratch;
}

DataSet read_data_set(const File& file) {
    DataSet set;
    ElementWalker walker(file, has_dicom_mark(file) ? preamble_bytes + dicom_mark.size() : 0, set);
    walker.read_meta_group();
    const std::string name(set.common.text(Tag::transfer_syntax));
    if (name == "1.2.840.10008.1.2.1.99") {
        set.deflated_from = walker.offset();
        const File content = inflated(file, walker.offset());
        ElementWalker(content, 0, set).read_until_pixels({});
    } else {
        const Syntax syntax = walker.apparent_syntax();
        set.endian = syntax.endian;
        walker.read_until_pixels(syntax);
    }
    place_by_detector(set);
    if (set.pixels && !set.pixels->fragments.empty()) set.codec = codec_of(name);
    return set;
}

} // namespace voxflow::plugins::dicom
