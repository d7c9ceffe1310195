#include "images/descriptions/imagej.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

namespace voxflow::plugins::images {
namespace {

/// Holds the lines of a description, each of which is `key=value`.
class Properties {
public:
    explicit Properties(std::string_view text) {
        while (!text.empty()) {
            const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
            text.remove_prefix(std::min(line.size() + 1, text.size()));
            if (const std::size_t sign = line.find('='); sign != std::string_view::npos)
                values_[without_blanks(line.substr(0, sign))] = without_blanks(line.substr(sign + 1));
        }
    }

    /// Returns the key's value, which is empty if the key is missing.
    std::string_view operator[](std::string_view key) const {
        const auto found = values_.find(key);
        return found == values_.end() ? std::string_view() : found->second;
    }

private:
    std::map<std::string_view, std::string_view> values_;
};

std::string order_in(const Properties& properties, std::vector<std::string>& warnings) {
    std::string order(properties["order"]);
    for (char& letter : order) letter = char(std::toupper(static_cast<unsigned char>(letter)));
    if (order.starts_with("XY")) order.erase(0, 2);
    if (Hyperstack::is_order(order)) return order;
    if (!order.empty() && order.find("DEFAULT") == std::string::npos)
        warnings.push_back(fmt::format("the order \"{:.20}\" of its images is not known, and is taken for czt", order));
    return "CZT";
}

void read_axes(const Properties& properties, int samples_in_pixel, std::size_t pages, TiffDescription& description) {
    StackPlace sizes{count_in(properties["channels"]), count_in(properties["slices"]), count_in(properties["frames"])};
    double images = count_in(properties["images"]);
    // Bio-Formats counts the samples of a pixel as channels, and each of them as an image.
    const double described = sizes.channel * sizes.slice * sizes.frame;
    if (samples_in_pixel > 1 && described == double(pages) * samples_in_pixel &&
        std::fmod(sizes.channel, samples_in_pixel) == 0) {
        sizes.channel /= samples_in_pixel;
        images = double(pages);
        description.role_of_samples = Role::channel;
    }
    description.stack = Hyperstack::in_order(order_in(properties, description.warnings), sizes);
    if (images > 1 && images != description.stack.images()) description.stack = Hyperstack::of_slices(images);
}

void read_calibration(const Properties& properties, TiffDescription& description) {
    constexpr double straight_line = 0;
    const auto function = number_in(properties["cf"]);
    if (!function) return;
    const auto offset = number_in(properties["c0"]), slope = number_in(properties["c1"]);
    if (function == straight_line && offset && slope)
        description.calibration = {*offset, *slope, properties["zeroclip"] == "true"};
    else
        description.warnings.emplace_back("the stored values are read, without ImageJ's calibration, which is no "
                                          "straight line; apply it with calculate, or save 32 bits in ImageJ");
}

} // namespace

std::optional<TiffDescription> parse_imagej(std::string_view text, int samples_in_pixel, std::size_t pages) {
    if (!text.starts_with("ImageJ=")) return std::nullopt;
    const Properties properties(text);
    TiffDescription description{TiffDescription::Dialect::imagej};
    read_axes(properties, samples_in_pixel, pages, description);
    read_calibration(properties, description);
    if (const auto distance = number_in(properties["spacing"])) description.spacing[2] = std::abs(*distance);
    for (int axis = 0; axis < 3; ++axis) {
        description.zero[axis] = number_in(properties[fmt::format("{}origin", "xyz"[axis])]).value_or(0);
        const std::string_view own_unit = properties[fmt::format("{}unit", "xyz"[axis])];
        description.units[std::size_t(axis)] = unit_in(own_unit.empty() ? properties["unit"] : own_unit);
    }
    return description;
}

std::string imagej_description(int slices, double slice_distance, Vec3 zero, std::string_view unit) {
    std::string text =
        fmt::format("ImageJ=1.11a\nimages={0}\nslices={0}\nunit={1}\nspacing={2}\n", slices, unit, slice_distance);
    for (int axis = 0; axis < 3; ++axis)
        if (zero[axis] != 0) text += fmt::format("{}origin={}\n", "xyz"[axis], zero[axis]);
    return text;
}

} // namespace voxflow::plugins::images
