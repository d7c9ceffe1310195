#include "tiff_description.hpp"

#include <fmt/core.h>

#include <charconv>
#include <vector>

namespace voxflow::images {
namespace {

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

double count_after(std::string_view text, std::string_view key) {
    return std::max(std::floor(number_after(text, key).value_or(1)), 1.0);
}

TiffDescription from_imagej(std::string_view text) {
    TiffDescription stack{TiffDescription::Dialect::imagej, count_after(text, "\nchannels="),
                          count_after(text, "\nslices="), count_after(text, "\nframes=")};
    if (const double images = count_after(text, "\nimages="); images > 1 && images != stack.images())
        stack = {TiffDescription::Dialect::imagej, 1, images};
    stack.spacing[2] = std::abs(number_after(text, "\nspacing=").value_or(1));
    for (int axis = 0; axis < 3; ++axis)
        stack.zero[axis] = number_after(text, fmt::format("\n{}origin=", "xyz"[axis])).value_or(0);
    stack.calibrated = number_after(text, "\ncf=").has_value();
    return stack;
}

TiffDescription from_ome(std::string_view pixels, int channels_in_pixel) {
    std::string tag(pixels.substr(0, pixels.find('>')));
    std::ranges::replace(tag, '\'', '"');
    TiffDescription stack{TiffDescription::Dialect::ome, std::ceil(count_after(tag, "SizeC=\"") / channels_in_pixel),
                          count_after(tag, "SizeZ=\""), count_after(tag, "SizeT=\"")};
    if (const auto order = after(tag, "DimensionOrder=\"XY").substr(0, 3);
        std::ranges::is_permutation(order, stack.order))
        stack.order = order;
    for (std::size_t axis = 0; axis < 3; ++axis)
        stack.spacing[axis] = number_after(tag, fmt::format("PhysicalSize{}=\"", "XYZ"[axis]));
    return stack;
}

/// `shape` is that of an array, slowest first, whose last axes are those of an image.
TiffDescription from_tifffile(std::string_view shape, double samples_in_image) {
    std::vector<double> sizes;
    for (shape = shape.substr(0, shape.find(']')); !shape.empty(); shape = after(shape, ", "))
        if (const double size = count_after(shape, ""); size > 1) sizes.push_back(size);
    double samples = 1;
    for (; samples < samples_in_image && !sizes.empty(); sizes.pop_back()) samples *= sizes.back();
    if (samples != samples_in_image || sizes.empty()) return {};
    TiffDescription stack{TiffDescription::Dialect::tifffile, 1, sizes.back()};
    sizes.pop_back();
    for (const double size : sizes) stack.frames *= size;
    return stack;
}

} // namespace

TiffDescription TiffDescription::parse(std::string_view text, double pixels, int channels_in_pixel) {
    if (text.starts_with("ImageJ=")) return from_imagej(text);
    if (text.starts_with("{\"shape\": [")) return from_tifffile(after(text, "["), pixels * channels_in_pixel);
    if (const auto tag = after(after(text, "OME "), "Pixels "); !tag.empty()) return from_ome(tag, channels_in_pixel);
    return {};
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

} // namespace voxflow::images
