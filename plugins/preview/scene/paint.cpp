#include "preview/scene/paint.hpp"

#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/core/error.hpp>
#include <voxflow/core/random.hpp>

#include <fmt/format.h>

#include <map>

namespace voxflow::plugins::preview {
namespace {

constexpr Color clear_glass = 0xb4cdea;

bool has_attribute(const Scene& scene, std::string_view name) {
    return std::ranges::any_of(scene.figures, [&](const Figure& figure) { return figure.attribute(name) != nullptr; });
}

bool any_member(const std::vector<std::uint32_t>& groups) {
    return std::ranges::any_of(groups, [](std::uint32_t group) { return group != 0; });
}

bool has_groups(const Scene& scene) {
    return std::ranges::any_of(scene.figures, [](const Figure& figure) {
        return any_member(figure.face_group) || any_member(figure.vertex_group);
    });
}

/// Colours the elements by their groups. Groups of the same name have the same colour in all inputs.
void paint_groups(const Scene& scene, Coloring& coloring) {
    std::map<std::string_view, Color> color_by_name;
    for (std::size_t index = 0; index < scene.figures.size(); ++index) {
        const Figure& figure = scene.figures[index];
        Paint& paint = coloring.paints[index];
        paint.domain = any_member(figure.face_group) ? Domain::face : Domain::vertex;
        std::vector<std::optional<Color>> colors(figure.mesh.groups.size() + 1);
        colors[0] = paint.plain;
        for (const std::uint32_t group : paint.domain == Domain::face ? figure.face_group : figure.vertex_group) {
            if (!colors[group]) {
                const std::string& name = figure.mesh.groups[group - 1].name;
                const auto [place, is_new] =
                    color_by_name.emplace(name, distinct_color(scene.figures.size() + color_by_name.size()));
                if (is_new) coloring.swatches.emplace_back(name, place->second);
                colors[group] = place->second;
            }
            paint.colors.push_back(*colors[group]);
        }
    }
}

/// Returns the number of each vertex's connected part.
std::vector<std::uint32_t> parts_of(const Figure& figure) {
    const auto& corners = figure.mesh.corners;
    DisjointSets<VertexIndex> sets(figure.mesh.points.size());
    for (std::size_t first = 0; first < corners.size(); first += 3) {
        sets.join(corners[first], corners[first + 1]);
        sets.join(corners[first], corners[first + 2]);
    }
    return std::move(sets).numbered().set_of;
}

/// Returns, for each vertex, the diagonal of the box round its connected part.
std::vector<double> sizes_of(const Figure& figure) {
    const std::vector<std::uint32_t> parts = parts_of(figure);
    std::vector<Extent> boxes(parts.empty() ? 0 : std::ranges::max(parts) + 1);
    for (std::size_t vertex = 0; vertex < parts.size(); ++vertex) boxes[parts[vertex]].add(figure.mesh.points[vertex]);
    std::vector<double> sizes;
    for (const std::uint32_t part : parts) sizes.push_back(boxes[part].diagonal());
    return sizes;
}

/// Returns the unit that all figures have, or `none` if they differ.
LengthUnit common_unit(const Scene& scene) {
    const bool differ =
        std::ranges::adjacent_find(scene.figures, std::not_equal_to{}, &Figure::unit) != scene.figures.end();
    return differ || scene.figures.empty() ? LengthUnit::none : scene.figures.front().unit;
}

/// Colours the values of each figure on one ramp, which spans the finite values of all figures.
void paint_ramp(const std::vector<std::vector<double>>& values, Coloring& coloring) {
    double low = std::numeric_limits<double>::infinity(), high = -low;
    for (const auto& of_figure : values)
        for (const double value : of_figure)
            if (std::isfinite(value)) {
                low = std::min(low, value);
                high = std::max(high, value);
            }
    if (low <= high) coloring.range = {low, high};
    for (std::size_t index = 0; index < values.size(); ++index)
        for (const double value : values[index])
            coloring.paints[index].colors.push_back(
                ramp_color(value == low && low == high ? 0.5 : (value / 2 - low / 2) / (high / 2 - low / 2)));
}

/// Returns a colour, a normal or a UV as red, green and blue. Returns nothing for other attributes, which have no such
/// form.
std::optional<Color> direct_color(const Attribute& attribute, std::span<const double> value) {
    if (attribute.name == "color" && value.size() >= 3) return color_of({value[0], value[1], value[2]});
    if (attribute.name == "normal" && value.size() == 3)
        return color_of(normalized({value[0], value[1], value[2]}) / 2 + Vec3::all(0.5));
    if (attribute.name != "uv" || value.size() != 2) return std::nullopt;
    const auto wrapped = [](double place) { return place >= 0 && place <= 1 ? place : place - std::floor(place); };
    return color_of({wrapped(value[0]), wrapped(value[1]), 0.6});
}

/// Returns a single number as it is, with its sign, and the length of a vector.
double magnitude_of(std::span<const double> value) {
    double square = 0;
    for (const double component : value) square += component * component;
    return value.size() == 1 ? value[0] : std::sqrt(square);
}

void paint_attribute(const Scene& scene, const std::string& name, Coloring& coloring) {
    std::vector<std::vector<double>> values(scene.figures.size());
    for (std::size_t index = 0; index < scene.figures.size(); ++index) {
        const Attribute* attribute = scene.figures[index].attribute(name);
        if (attribute == nullptr) continue;
        coloring.paints[index].domain = attribute->domain;
        for (std::size_t element = 0; element < scene.figures[index].mesh.count(attribute->domain); ++element) {
            const std::span<const double> value = (*attribute)[element];
            if (const auto color = direct_color(*attribute, value)) coloring.paints[index].colors.push_back(*color);
            else values[index].push_back(magnitude_of(value));
        }
    }
    paint_ramp(values, coloring);
}

void paint_parts(const Scene& scene, Coloring& coloring) {
    std::uint64_t before = 0;
    for (std::size_t index = 0; index < scene.figures.size(); ++index) {
        const std::vector<std::uint32_t> parts = parts_of(scene.figures[index]);
        for (const std::uint32_t part : parts) coloring.paints[index].colors.push_back(distinct_color(before + part));
        if (!parts.empty()) before += std::ranges::max(parts) + 1;
    }
}

/// Gives each face of the input a random colour, which its triangles share. A cloud gets one for each point.
void paint_at_random(const Figure& figure, Paint& paint) {
    paint.domain = figure.triangle_count() > 0 ? Domain::face : Domain::vertex;
    for (const std::uint64_t element : paint.domain == Domain::face ? figure.input_face : figure.input_vertex)
        paint.colors.push_back(distinct_color(Random(element).bits() % 64));
}

} // namespace

std::vector<std::string> coloring_names(const Scene& scene) {
    std::vector<std::string> names{"input", "group", "part", "size", "random"};
    if (!has_groups(scene)) std::erase(names, "group");
    for (const Figure& figure : scene.figures)
        for (const Attribute& attribute : figure.mesh.attributes)
            if (std::ranges::find(names, attribute.name) == names.end()) names.push_back(attribute.name);
    return names;
}

std::string chosen_coloring(const Scene& scene) {
    if (scene.color == "auto") {
        if (has_attribute(scene, "color")) return "color";
        return has_groups(scene) ? "group" : "input";
    }
    const std::vector<std::string> names = coloring_names(scene);
    if (std::ranges::find(names, scene.color) != names.end()) return scene.color;
    if (scene.color == "group") return "input";
    throw Error("\"color\" is \"{}\", but no input has such an attribute; choose from auto, {}", scene.color,
                fmt::join(names, ", "));
}

Coloring coloring_of(const Scene& scene, const std::string& name) {
    Coloring coloring;
    for (std::size_t index = 0; index < scene.figures.size(); ++index)
        coloring.paints.push_back({distinct_color(index)});
    if (name == "size")
        for (std::size_t index = 0; index < scene.figures.size(); ++index)
            if (scene.figures[index].container) coloring.paints[index].plain = clear_glass;
    if (has_attribute(scene, name)) {
        paint_attribute(scene, name, coloring);
    } else if (name == "group") {
        paint_groups(scene, coloring);
    } else if (name == "part") {
        paint_parts(scene, coloring);
    } else if (name == "size") {
        coloring.unit = common_unit(scene);
        std::vector<std::vector<double>> sizes;
        // A container would take the top of the ramp, and leave one shade for all that it holds.
        for (const Figure& figure : scene.figures)
            sizes.push_back(figure.container ? std::vector<double>() : sizes_of(figure));
        paint_ramp(sizes, coloring);
    } else if (name == "random") {
        for (std::size_t index = 0; index < scene.figures.size(); ++index)
            paint_at_random(scene.figures[index], coloring.paints[index]);
    }
    return coloring;
}

} // namespace voxflow::plugins::preview
