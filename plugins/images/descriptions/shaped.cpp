#include "images/descriptions/shaped.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace voxflow::plugins::images {
namespace {

constexpr char no_name = 'Q';
constexpr std::string_view old_start = "shape=(";

struct ArrayAxis {
    char name;
    double size;
};

/// Returns the axes that are longer than 1, the fastest first. There are none if the text gives no shape.
std::vector<ArrayAxis> array_axes_in(std::string_view text) {
    nlohmann::json shape;
    std::string names;
    if (text.starts_with(old_start)) {
        text = text.substr(0, text.find(')')).substr(old_start.size());
        shape = nlohmann::json::parse(fmt::format("[{}]", text), nullptr, false);
    } else {
        // Python writes NaN and Infinity, which are no JSON. They can only be in values that do not matter here.
        std::string json(text);
        for (const std::string_view word : {"NaN", "Infinity"})
            for (std::size_t place = json.find(word); place != std::string::npos; place = json.find(word, place))
                json.replace(place, word.size(), word.size(), '1');
        nlohmann::json fields = nlohmann::json::parse(json, nullptr, false);
        if (!fields.is_object()) return {};
        shape = std::move(fields["shape"]);
        if (fields["axes"].is_string()) names = fields["axes"].get<std::string>();
    }
    if (!shape.is_array()) return {};
    if (names.size() != shape.size()) names.assign(shape.size(), no_name);
    std::vector<ArrayAxis> axes;
    for (std::size_t index = shape.size(); index-- > 0;) {
        if (!shape[index].is_number_unsigned()) return {};
        const auto size = shape[index].get<double>();
        if (size > 1) axes.push_back({char(std::toupper(static_cast<unsigned char>(names[index]))), size});
    }
    return axes;
}

std::optional<Role> role_named(char name) {
    if (name == 'Z') return Role::slice;
    if (name == 'T') return Role::frame;
    if (name == 'C' || name == 'S') return Role::channel;
    return std::nullopt;
}

/// Gives each axis beyond those of a page its role. Where none holds the slices, the fastest without a role does. The
/// others without one count as frames.
void assign_roles(const std::vector<ArrayAxis>& axes, TiffDescription& description) {
    bool has_slices = description.role_of_samples == Role::slice || std::ranges::count(axes, 'Z', &ArrayAxis::name) > 0;
    for (const ArrayAxis& axis : axes) {
        std::optional<Role> role = role_named(axis.name);
        if (!role && !has_slices) {
            role = Role::slice;
            has_slices = true;
            description.roles_are_guessed = true;
        }
        description.stack.axes.push_back({role.value_or(Role::frame), axis.size});
    }
}

/// Returns whether the rows and columns of the pages are other axes than those that the array calls Y and X.
bool has_turned_pages(const std::vector<ArrayAxis>& in_page, const std::vector<ArrayAxis>& beyond) {
    const auto is_x_or_y = [](const ArrayAxis& axis) { return axis.name == 'X' || axis.name == 'Y'; };
    const auto x = std::ranges::find(in_page, 'X', &ArrayAxis::name);
    const auto y = std::ranges::find(in_page, 'Y', &ArrayAxis::name);
    return std::ranges::any_of(beyond, is_x_or_y) || (x != in_page.end() && y < x);
}

} // namespace

bool may_be_shaped(std::string_view text) {
    return text.starts_with(old_start) || (text.starts_with('{') && text.find("\"shape\"") != std::string_view::npos);
}

std::optional<TiffDescription> parse_shaped(std::string_view text, PageShape page) {
    if (!may_be_shaped(text)) return std::nullopt;
    const std::vector<ArrayAxis> axes = array_axes_in(text);
    auto end_of_page = axes.begin();
    double samples = 1;
    for (; samples < page.pixels * page.samples_in_pixel && end_of_page != axes.end(); ++end_of_page)
        samples *= end_of_page->size;
    if (axes.empty() || samples != page.pixels * page.samples_in_pixel) return std::nullopt;
    const std::vector<ArrayAxis> in_page(axes.begin(), end_of_page), beyond(end_of_page, axes.end());

    TiffDescription description{TiffDescription::Dialect::tifffile};
    if (page.samples_in_pixel > 1) {
        // S is the name for samples as such, and so leaves it to the page whether they are colours.
        const ArrayAxis& axis = page.planar ? in_page.back() : in_page.front();
        if (axis.size == page.samples_in_pixel && axis.name != 'S') description.role_of_samples = role_named(axis.name);
    }
    assign_roles(beyond, description);
    if (has_turned_pages(in_page, beyond))
        description.warnings.emplace_back("its axes do not end in YX, but the rows of its pages are read along x; "
                                          "save the array in the order ZYX");
    return description;
}

} // namespace voxflow::plugins::images
