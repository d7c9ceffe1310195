#include "images/descriptions/ome.hpp"

#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace voxflow::plugins::images {
namespace {

/// Returns a test for elements of this name, whatever their prefix.
auto is_named(std::string_view wanted) {
    return [wanted](pugi::xml_node node) {
        const std::string_view name = node.name();
        return node.type() == pugi::node_element && name.substr(name.find(':') + 1) == wanted;
    };
}

std::string_view attribute_of(pugi::xml_node node, const std::string& name) {
    return node.attribute(name.c_str()).value();
}

std::optional<double> index_in(pugi::xml_node node, const std::string& name) {
    const auto number = number_in(attribute_of(node, name));
    return number ? std::optional(std::floor(*number)) : std::nullopt;
}

std::string uuid_in(std::string_view text) {
    std::string uuid(without_blanks(text));
    for (char& letter : uuid) letter = char(std::tolower(static_cast<unsigned char>(letter)));
    constexpr std::string_view scheme = "urn:uuid:";
    return uuid.starts_with(scheme) ? uuid.substr(scheme.size()) : uuid;
}

OmeRun run_in(pugi::xml_node data) {
    const pugi::xml_node uuid = data.find_child(is_named("UUID"));
    const auto directory = index_in(data, "IFD");
    OmeRun run{{uuid_in(uuid.child_value()), std::string(attribute_of(uuid, "FileName"))},
               directory.value_or(0),
               {index_in(data, "FirstC").value_or(0), index_in(data, "FirstZ").value_or(0),
                index_in(data, "FirstT").value_or(0)}};
    // Schemas before 2009 call the count NumPlanes. Some programs write 0 for all that the file has.
    run.count = index_in(data, "PlaneCount");
    if (!run.count) run.count = index_in(data, "NumPlanes");
    if (!run.count && directory) run.count = 1;
    if (run.count == 0) run.count.reset();
    return run;
}

void read_physical_size(pugi::xml_node pixels, TiffDescription& description) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::string name = fmt::format("PhysicalSize{}", "XYZ"[axis]);
        const std::string_view size = attribute_of(pixels, name), unit = attribute_of(pixels, name + "Unit");
        description.spacing[axis] = number_in(size);
        description.units[axis] = unit.empty() ? "um" : unit_in(unit);
        if (!size.empty() && !description.spacing[axis])
            description.warnings.push_back(fmt::format("its {} \"{:.20}\" is no number; set \"spacing\"", name, size));
    }
}

OmeSeries series_in(pugi::xml_node pixels) {
    OmeSeries series{
        {TiffDescription::Dialect::ome}, index_in(pixels, "SizeX").value_or(0), index_in(pixels, "SizeY").value_or(0)};
    const std::string_view named_order = without_blanks(attribute_of(pixels, "DimensionOrder"));
    const bool is_known = named_order.starts_with("XY") && Hyperstack::is_order(named_order.substr(2));
    if (!is_known && !named_order.empty())
        series.description.warnings.push_back(
            fmt::format("its DimensionOrder \"{:.20}\" is not known, and is taken for XYCZT", named_order));
    series.description.stack =
        Hyperstack::in_order(is_known ? named_order.substr(2) : "CZT",
                             {count_in(attribute_of(pixels, "SizeC")), count_in(attribute_of(pixels, "SizeZ")),
                              count_in(attribute_of(pixels, "SizeT"))});
    read_physical_size(pixels, series.description);
    for (const pugi::xml_node child : pixels)
        if (is_named("TiffData")(child)) series.runs.push_back(run_in(child));
    return series;
}

} // namespace

std::optional<OmeDocument> parse_ome(std::string_view text) {
    if (text.find("OME") == std::string_view::npos || text.find('<') == std::string_view::npos) return std::nullopt;
    pugi::xml_document xml;
    const pugi::xml_parse_result parsed = xml.load_buffer(text.data(), text.size());
    const pugi::xml_node root = xml.find_node(is_named("OME"));
    if (!root) return std::nullopt;

    OmeDocument document{.uuid = uuid_in(attribute_of(root, "UUID")), .is_damaged = !parsed};
    if (const pugi::xml_node link = root.find_child(is_named("BinaryOnly")))
        document.described_in = {uuid_in(attribute_of(link, "UUID")), std::string(attribute_of(link, "MetadataFile"))};
    for (const pugi::xml_node image : root)
        if (const pugi::xml_node pixels = image.find_child(is_named("Pixels")))
            document.series.push_back(series_in(pixels));
    const auto has_no_runs = [](const OmeSeries& series) { return series.runs.empty(); };
    if (!std::ranges::all_of(document.series, has_no_runs)) std::erase_if(document.series, has_no_runs);

    if (!root.find_node(is_named("ModuloAlongZ")).empty())
        for (OmeSeries& series : document.series)
            series.description.warnings.emplace_back("another axis is folded into its slices (ModuloAlongZ), and all "
                                                     "are read; export one step of that axis");
    return document;
}

std::string ome_uuid_in(std::string_view text) {
    // pugixml keeps what it has parsed where the text breaks off.
    constexpr std::size_t start_bytes = 16 << 10;
    pugi::xml_document xml;
    xml.load_buffer(text.data(), std::min(text.size(), start_bytes));
    return uuid_in(attribute_of(xml.find_node(is_named("OME")), "UUID"));
}

} // namespace voxflow::plugins::images
