#include "images/descriptions/tiff_description.hpp"

#include <fmt/core.h>

#include <charconv>
#include <map>
#include <vector>

namespace voxflow::plugins::images {
namespace {

/// Returns the text after the first occurrence of the key, which is empty if there is none.
std::string_view after(std::string_view text, std::string_view key) {
    const std::size_t place = text.find(key);
    return place == std::string_view::npos ? std::string_view() : text.substr(place + key.size());
}

std::optional<double> number_after(std::string_view text, std::string_view key) {
    text = after(text, key);
    double number = 0;
    const bool found = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc{};
    return found && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::string text_after(std::string_view text, std::string_view key, char end, std::string_view otherwise) {
    text = after(text, key);
    return std::string(text.empty() ? otherwise : text.substr(0, text.find(end)));
}

/// Returns the whole number after the key. It is at least 1, also if the key is missing.
double count_after(std::string_view text, std::string_view key) {
    return std::max(std::floor(number_after(text, key).value_or(1)), 1.0);
}

TiffDescription from_imagej(std::string_view text) {
    TiffDescription stack{TiffDescription::Dialect::imagej, count_after(text, "\nchannels="),
                          count_after(text, "\nslices="), count_after(text, "\nframes=")};
    if (const double images = count_after(text, "\nimages="); images > 1 && images != stack.images())
        stack = {TiffDescription::Dialect::imagej, 1, images};
    stack.spacing[2] = std::abs(number_after(text, "\nspacing=").value_or(1));
    for (int axis = 0; axis < 3; ++axis) {
        stack.zero[axis] = number_after(text, fmt::format("\n{}origin=", "xyz"[axis])).value_or(0);
        stack.units[std::size_t(axis)] =
            text_after(text, fmt::format("\n{}unit=", "xyz"[axis]), '\n', text_after(text, "\nunit=", '\n', ""));
    }
    stack.calibrated = number_after(text, "\ncf=").has_value();
    return stack;
}

/// Reads the first `Pixels` element. An attribute is looked for with the blank before it, since `SizeZ` is also the end
/// of `PhysicalSizeZ`.
TiffDescription from_ome(std::string xml, int channels_in_pixel) {
    std::ranges::replace(xml, '\'', '"');
    std::ranges::replace_if(
        xml, [](unsigned char letter) { return letter < ' '; }, ' ');
    const std::string tag = fmt::format(" {}", text_after(xml, "Pixels ", '>', ""));
    TiffDescription stack{TiffDescription::Dialect::ome, std::ceil(count_after(tag, " SizeC=\"") / channels_in_pixel),
                          count_after(tag, " SizeZ=\""), count_after(tag, " SizeT=\"")};
    if (const auto order = after(tag, " DimensionOrder=\"XY").substr(0, 3);
        std::ranges::is_permutation(order, stack.order))
        stack.order = order;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        stack.spacing[axis] = number_after(tag, fmt::format(" PhysicalSize{}=\"", "XYZ"[axis]));
        stack.units[axis] = text_after(tag, fmt::format(" PhysicalSize{}Unit=\"", "XYZ"[axis]), '"', "um");
    }
    stack.more_series = !after(after(xml, " SizeX=\""), " SizeX=\"").empty();
    return stack;
}

/// Reads a tifffile description that names its axes. Returns nothing unless all axes before those of an image are
/// channels, slices or frames.
std::optional<TiffDescription> from_named_axes(std::string_view shape, std::string_view axes) {
    if (axes.find('Y') == std::string_view::npos) return std::nullopt;
    TiffDescription stack{TiffDescription::Dialect::tifffile};
    for (const char axis : axes.substr(0, axes.find('Y'))) {
        const auto place = std::ranges::find(stack.order, axis);
        if (place == stack.order.end()) return std::nullopt;
        std::rotate(stack.order.begin(), place, place + 1);
        double& count = axis == 'C' ? stack.channels : axis == 'Z' ? stack.slices : stack.frames;
        count = count_after(shape, "");
        shape = after(shape, ", ");
    }
    return stack;
}

/// Reads a tifffile description by its shape alone, which lists an array's sizes with the slowest first. The last axes
/// are those of an image, the one before them holds the slices, and all others count as frames.
TiffDescription from_tifffile(std::string_view shape, double samples_in_image) {
    std::vector<double> sizes;
    for (shape = shape.substr(0, shape.find(']')); !shape.empty(); shape = after(shape, ", "))
        if (const double size = count_after(shape, ""); size > 1) sizes.push_back(size);
    double samples = 1;
    while (samples < samples_in_image && !sizes.empty()) {
        samples *= sizes.back();
        sizes.pop_back();
    }
    if (samples != samples_in_image || sizes.empty()) return {};
    TiffDescription stack{TiffDescription::Dialect::tifffile, 1, sizes.back()};
    sizes.pop_back();
    for (const double size : sizes) stack.frames *= size;
    return stack;
}

} // namespace

TiffDescription TiffDescription::parse(std::string_view text, double pixels, int channels_in_pixel) {
    if (text.starts_with("ImageJ=")) return from_imagej(text);
    if (text.starts_with("{\"shape\": [")) {
        const auto named = from_named_axes(after(text, "["), text_after(text, "\"axes\": \"", '"', ""));
        return named && channels_in_pixel == 1 ? *named : from_tifffile(after(text, "["), pixels * channels_in_pixel);
    }
    if (const auto xml = after(text, "OME "); !after(xml, "Pixels ").empty())
        return from_ome(std::string(xml), channels_in_pixel);
    return {};
}

std::optional<double> nanometres_in(std::string_view unit) {
    static const std::map<std::string_view, double> units{
        {"pm", 1e-3}, {"Å", 0.1},        {"nm", 1},        {"um", 1e3},     {"µm", 1e3},
        {"μm", 1e3},  {"\\u00B5m", 1e3}, {"&#181;m", 1e3}, {"micron", 1e3}, {"microns", 1e3},
        {"mm", 1e6},  {"cm", 1e7},       {"m", 1e9},       {"in", 25.4e6},  {"inch", 25.4e6}};
    const auto found = units.find(unit);
    return found == units.end() ? std::nullopt : std::optional(found->second);
}

std::size_t TiffDescription::image_of(double channel, double slice, double frame) const {
    double image = 0, stride = 1;
    for (const char axis : order) {
        image += stride * (axis == 'C' ? channel : axis == 'Z' ? slice : frame);
        stride *= axis == 'C' ? channels : axis == 'Z' ? slices : frames;
    }
    return std::size_t(image);
}

std::string imagej_description(int slices, double slice_distance, Vec3 zero, std::string_view unit) {
    std::string text =
        fmt::format("ImageJ=1.11a\nimages={0}\nslices={0}\nunit={1}\nspacing={2}\n", slices, unit, slice_distance);
    for (int axis = 0; axis < 3; ++axis)
        if (zero[axis] != 0) text += fmt::format("{}origin={}\n", "xyz"[axis], zero[axis]);
    return text;
}

} // namespace voxflow::plugins::images
