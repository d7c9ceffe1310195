#include "vtk/vti_reader.hpp"

#include "vtk/binary_array.hpp"
#include "vtk/text_cursor.hpp"
#include "vtk/xml_types.hpp"

#include <voxflow/core/error.hpp>

#include <pugixml.hpp>

namespace voxflow::plugins::vtk {
namespace {

/// Consumes a tag or a comment, and appends it.
void copy_tag(TextCursor& cursor, std::string& outline) {
    constexpr std::size_t longest_outline = 16 << 20;
    const std::size_t start = outline.size();
    for (char quote = 0;;) {
        const char letter = cursor.take();
        outline += letter;
        if (outline.size() > longest_outline) throw Error("the file is damaged: its tags take over 16 MiB");
        if (std::string_view(outline).substr(start).starts_with("<!--")) {
            if (outline.ends_with("-->")) return;
        } else if (quote != 0) {
            if (letter == quote) quote = 0;
        } else if (letter == '"' || letter == '\'') {
            quote = letter;
        } else if (letter == '>') {
            return;
        }
    }
}

/// Returns the XML of a file with each text replaced by its offset. So the values need not be in memory, and raw
/// appended data, which are no XML, are left out.
std::string outline_of(const File& file) {
    TextCursor cursor(file);
    std::string outline;
    cursor.skip_to('<');
    while (!cursor.at_end()) {
        const std::size_t start = outline.size();
        copy_tag(cursor, outline);
        if (std::string_view(outline).substr(start).starts_with("<AppendedData") && !outline.ends_with("/>")) {
            cursor.skip_to('_');
            cursor.skip(1);
            return outline + fmt::format("{}</AppendedData></VTKFile>", cursor.offset());
        }
        cursor.skip_blanks();
        const std::uint64_t text = cursor.offset();
        cursor.skip_to('<');
        if (cursor.offset() > text) outline += std::to_string(text);
    }
    return outline;
}

std::vector<double> numbers_of(pugi::xml_node node, const char* name, std::size_t count, const char* otherwise = "") {
    return numbers_in(node.attribute(name).as_string(otherwise), count, name);
}

Box extent_of(pugi::xml_node node, const char* name) {
    return box_of_extent(std::span<const double, 6>(numbers_of(node, name, 6)));
}

std::string_view text_of(pugi::xml_node node, const char* name) { return node.attribute(name).value(); }

std::optional<SampleType> xml_type(std::string_view name) {
    const auto* found = std::find(xml_type_names.begin() + 1, xml_type_names.end(), name);
    return found == xml_type_names.end() ? std::nullopt : std::optional(SampleType(found - xml_type_names.begin()));
}

ArrayPiece piece_of(pugi::xml_node root, pugi::xml_node array, SampleType type, const Box& points) {
    const std::string_view format = text_of(array, "format");
    const pugi::xml_node appended = root.child("AppendedData");
    const bool is_appended = format == "appended";
    const pugi::xml_text data = (is_appended ? appended : array).text();
    if (data.empty() || !(is_appended || format == "ascii" || format == "binary"))
        throw Error("the file is damaged: the array \"{}\" has no values", text_of(array, "Name"));
    const std::uint64_t offset = data.as_ullong() + (is_appended ? count_in(text_of(array, "offset"), "offset") : 0);
    if (format == "ascii")
        return {points, [=](const File& file, std::uint64_t size) {
                    return std::vector{text_stretch(file, std::min(offset, file.size()), type, size, true)};
                }};
    const BinaryArray binary{.offset = offset,
                             .is_base64 = !is_appended || text_of(appended, "encoding") != "raw",
                             .word_bytes = text_of(root, "header_type") == "UInt64" ? 8U : 4U,
                             .endian =
                                 text_of(root, "byte_order") == "BigEndian" ? std::endian::big : std::endian::little,
                             .compressor = std::string(text_of(root, "compressor")),
                             .type = type};
    return {points, std::bind_front(&BinaryArray::locate, binary)};
}

/// Adds the arrays of one piece. Those of later pieces must be as those of the first.
void add_arrays(pugi::xml_node root, pugi::xml_node piece, std::vector<DataArray>& arrays) {
    const Box points = extent_of(piece, "Extent");
    if (points.empty()) return;
    const bool is_first = arrays.empty();
    std::size_t index = 0;
    for (const bool on_cells : {false, true}) {
        const pugi::xml_node section = piece.child(on_cells ? "CellData" : "PointData");
        for (const pugi::xml_node node : section.children("DataArray")) {
            DataArray array{std::string(text_of(node, "Name")), on_cells, xml_type(text_of(node, "type"))};
            array.components =
                std::int64_t(count_in(node.attribute("NumberOfComponents").as_string("1"), "NumberOfComponents"));
            array.is_active = !array.name.empty() && text_of(section, "Scalars") == array.name;
            if (is_first) arrays.push_back(array);
            const auto shape = [](const DataArray& one) {
                return std::tuple(one.name, one.on_cells, one.type, one.components);
            };
            if (index == arrays.size() || shape(arrays[index]) != shape(array))
                throw Error("the file is damaged: its pieces have different arrays");
            if (array.type) arrays[index].pieces.push_back(piece_of(root, node, *array.type, points));
            ++index;
        }
    }
}

} // namespace

ImageData parse_vti(const File& file) {
    const std::string outline = outline_of(file);
    pugi::xml_document document;
    if (const pugi::xml_parse_result result = document.load_buffer(outline.data(), outline.size()); !result)
        throw Error("its XML is damaged or cut short ({})", result.description());
    const pugi::xml_node root = document.child("VTKFile"), node = root.child("ImageData");
    if (!node) throw Error("it holds no ImageData of VTK");

    ImageData image{extent_of(node, "WholeExtent")};
    const auto origin = numbers_of(node, "Origin", 3, "0 0 0"), spacing = numbers_of(node, "Spacing", 3, "1 1 1");
    image.origin = {origin[0], origin[1], origin[2]};
    image.spacing = {spacing[0], spacing[1], spacing[2]};
    std::ranges::copy(numbers_of(node, "Direction", 9, "1 0 0 0 1 0 0 0 1"), image.direction.begin());
    image.unit = length_unit_named(text_of(node, "voxflow_unit")).value_or(LengthUnit::none);
    const std::string_view space = text_of(node, "voxflow_space");
    image.space = space == "lps" ? Space::lps : space == "ras" ? Space::ras : Space::none;
    for (const pugi::xml_node piece : node.children("Piece")) add_arrays(root, piece, image.arrays);
    return image;
}

} // namespace voxflow::plugins::vtk
