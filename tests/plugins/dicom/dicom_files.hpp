#pragma once

#include "dicom/tags.hpp"
#include "support/volume_files.hpp"

#include <numeric>

namespace voxflow::test {

using plugins::dicom::Tag;

/// Builds a small file in explicit little-endian syntax. It starts as a CT slice of 3 x 2 pixels of a named patient.
struct DicomFile {
    std::map<Tag, std::string> elements;

    static std::string head_of(Tag tag) {
        return packed<std::uint16_t>({std::uint16_t(std::uint32_t(tag) >> 16), std::uint16_t(tag)});
    }
    static std::string item(std::string content, Tag tag = Tag::item) {
        content.resize(content.size() + content.size() % 2);
        return head_of(tag) + packed<std::uint32_t>({std::uint32_t(content.size())}) + content;
    }
    static std::string text(Tag tag, std::string value) {
        value.resize(value.size() + value.size() % 2, ' ');
        return head_of(tag) + "LO" + packed<std::uint16_t>({std::uint16_t(value.size())}) + value;
    }
    /// Returns an element of undefined length.
    static std::string sequence(Tag tag, const std::vector<std::string>& items, const std::string& kind = "SQ") {
        std::string bytes = head_of(tag) + kind + std::string("\0\0\xff\xff\xff\xff", 6);
        for (const std::string& content : items) bytes += item(content);
        return bytes + item("", Tag::sequence_end);
    }

    explicit DicomFile(double z = 0, std::int16_t first = 0) {
        set(Tag::storage_class, "1.2.840.10008.5.1.4.1.1.2").set(Tag::transfer_syntax, "1.2.840.10008.1.2.1");
        set(Tag(0x0010'0010), "Secret^Name").set(Tag::series_uid, "1.2.3.4").set(Tag::slice_thickness, "9");
        set(Tag::position, fmt::format("1\\2\\{}", z)).set(Tag::orientation, R"(1\0\0\0\1\0)");
        set(Tag::pixel_spacing, "0.5\\0.25").set(Tag::rows, 2).set(Tag::columns, 3);
        set(Tag::bits_allocated, 16).set(Tag::bits_stored, 16).set(Tag::pixel_representation, 1);
        pixels(packed(counting<std::int16_t>(6, first)));
    }

    template <class T>
    static std::vector<T> counting(std::size_t count, T first = 0) {
        std::vector<T> values(count);
        std::iota(values.begin(), values.end(), first);
        return values;
    }

    DicomFile& put(Tag tag, std::string element) {
        elements[tag] = std::move(element);
        return *this;
    }
    DicomFile& set(Tag tag, const std::string& value) { return put(tag, text(tag, value)); }
    DicomFile& set(Tag tag, int number) {
        return put(tag, head_of(tag) + "US" + packed<std::uint16_t>({2, std::uint16_t(number)}));
    }
    DicomFile& pixels(const std::string& bytes) {
        return put(Tag::pixels, head_of(Tag::pixels) + std::string("OW\0\0", 4) + item(bytes).substr(4));
    }
    /// `syntax` is the end of the transfer syntax, such as "4.90".
    DicomFile& compressed(const std::string& syntax, std::vector<std::string> fragments) {
        fragments.insert(fragments.begin(), "");
        set(Tag::transfer_syntax, "1.2.840.10008.1.2." + syntax);
        return put(Tag::pixels, sequence(Tag::pixels, fragments, "OB"));
    }

    void save(const std::string& path) const {
        std::string bytes = std::string(128, '\0') + "DICM";
        for (const auto& [tag, element] : elements) bytes += element;
        write_file(path, bytes);
    }
};

} // namespace voxflow::test
