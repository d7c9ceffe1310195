#include "io/mesh_formats/ply/ply_header.hpp"

#include "io/codecs/text_reader.hpp"

namespace voxflow::plugins::io {
namespace {

SampleType type_named(std::string_view word, const TextReader& text) {
    constexpr std::array<std::string_view, 11> names{"",    "uchar", "char", "ushort", "short", "uint",
                                                     "int", "ulong", "long", "float",  "double"};
    for (std::size_t type = 1; type < names.size(); ++type)
        if (same_word(word, names[type]) || same_word(word, name_of(SampleType(type)))) return SampleType(type);
    text.expected("a type such as float or uchar", word);
}

/// Reads the rest of a line into the header. A line with an unknown keyword counts as a comment, since some exporters
/// do not mark their comments.
void read_line(std::string_view keyword, TextReader& text, PlyHeader& header) {
    if (same_word(keyword, "format")) {
        const std::string_view format = text.word();
        if (same_word(format, "binary_little_endian")) header.binary = std::endian::little;
        else if (same_word(format, "binary_big_endian")) header.binary = std::endian::big;
        else if (!same_word(format, "ascii")) text.expected("ascii, binary_little_endian or binary_big_endian", format);
    } else if (same_word(keyword, "element")) {
        const std::string_view name = text.word();
        const std::int64_t count = text.integer(text.word());
        if (count < 0) text.fail("an element's count cannot be {}", count);
        header.elements.push_back({std::string(name), std::size_t(count)});
    } else if (same_word(keyword, "property")) {
        if (header.elements.empty()) text.fail("a property comes before any element");
        std::string_view word = text.word();
        std::optional<SampleType> count_type;
        if (same_word(word, "list")) {
            count_type = type_named(text.word(), text);
            word = text.word();
        }
        const SampleType type = type_named(word, text);
        if (text.line_is_over()) text.expected("the property's name", "");
        header.elements.back().properties.push_back({std::string(text.word()), type, count_type});
    } else if (same_word(keyword, "comment") || same_word(keyword, "obj_info")) {
        header.comments.emplace_back(text.rest());
    }
}

/// Returns enough of a file's start to hold its header, or all that a header may take.
std::string start_with_header(const File& file) {
    const std::size_t most = std::min<std::size_t>(file.size(), PlyHeader::max_bytes);
    for (std::size_t length = 1 << 16;; length *= 4) {
        std::string start(std::min(length, most), '\0');
        file.read_at(0, std::as_writable_bytes(std::span(start)));
        if (length >= most || start.find('\0') != std::string::npos) return start;
        for (TextReader text(start, file.name(), {.comments = false}); text.next_line();)
            if (same_word(text.word(), "end_header") && text.line_is_over() && text.bytes_left() > 2) return start;
    }
}

} // namespace

PlyHeader PlyHeader::read(const File& file) {
    const std::string start = start_with_header(file);
    TextReader text(std::string_view(start).substr(0, start.find('\0')), file.name(), {.comments = false});
    const std::size_t readable = std::min(start.size(), start.find('\0'));
    if (const std::string_view magic = text.next_line() ? text.word() : ""; !same_word(magic, "ply"))
        text.expected("\"ply\"", magic);
    PlyHeader header;
    for (;;) {
        if (!text.next_line()) text.fail("the header has no end_header within the file, or within the limit of 64 MiB");
        const std::string_view keyword = text.word();
        if (same_word(keyword, "end_header")) break;
        read_line(keyword, text, header);
    }
    text.skip_blanks();
    header.length = readable - text.bytes_left();
    // In a header whose lines end in a lone CR, an LF after the last one is a byte of data.
    const bool has_line_feeds = start.find('\n') < header.length;
    header.length = std::min(start.size(),
                             header.length + (has_line_feeds && start.compare(header.length, 2, "\r\n") == 0 ? 2 : 1));
    header.lines = text.line_number();

    // A value takes at least a digit and a blank in text, and a list takes at least its count.
    double least = 0;
    for (const PlyElement& element : header.elements) {
        for (const PlyProperty& property : element.properties)
            least += double(element.count) *
                     double(header.binary ? size_of(property.count_type.value_or(property.type)) : 2);
        if (least > double(file.size() - header.length) + (header.binary ? 0 : 1))
            throw Error("{}: the header promises {} of element \"{}\", but the file ends at byte {}", file.name(),
                        element.count, element.name, file.size());
    }
    return header;
}

} // namespace voxflow::plugins::io
