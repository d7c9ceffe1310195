#include "preview/scene/paint.hpp"

#include "preview/scene/quantities.hpp"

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

bool has_column(const Scene& scene, std::string_view name) {
    return std::ranges::any_of(scene.figures, [&](const Figure& figure) { return figure.column(name) != nullptr; });
}

bool has_face_labels(const Scene& scene) {
    return std::ranges::any_of(scene.figures, [](const Figure& figure) {
        return !figure.labels.values.empty() && label_attribute(figure.mesh)->domain == Domain::face;
    });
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
    std::map<std::string_view, std::size_t> swatch_by_name;
    for (std::size_t index = 0; index < scene.figures.size(); ++index) {
        const Figure& figure = scene.figures[index];
        Paint& paint = coloring.paints[index];
        paint.domain = any_member(figure.face_group) ? Domain::face : Domain::vertex;
        std::vector<std::optional<std::size_t>> swatch_of(figure.mesh.groups.size() + 1);
        for (const std::uint32_t group : paint.domain == Domain::face ? figure.face_group : figure.vertex_group) {
            std::optional<std::size_t>& swatch = swatch_of[group];
            if (group != 0 && !swatch) {
                const std::string& name = figure.mesh.groups[group - 1].name;
                const auto [place, is_new] = swatch_by_name.emplace(name, coloring.swatches.size());
                swatch = place->second;
                if (is_new) coloring.swatches.emplace_back(name, distinct_color(scene.figures.size() + *swatch));
            }
            paint.colors.push_back(swatch ? coloring.swatches[*swatch].second : paint.plain);
            paint.values.push_back(swatch ? double(*swatch) : std::numeric_limits<double>::quiet_NaN());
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

/// Colours the paints' values on one ramp. That spans the window, or else the finite values of all figures, which count
/// as one value if they differ by no more than the share `noise`. Without a window, a signed ramp has 0 in its middle.
void paint_ramp(Coloring& coloring, const ValueRange* window, double noise = 1e-12) {
    ValueRange range{HUGE_VAL, -HUGE_VAL};
    for (const Paint& paint : coloring.paints)
        for (const double value : paint.values)
            if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
    if (range.low <= range.high) {
        if (range.high - range.low <= noise * std::abs(range.high)) range.low = range.high;
        if (const double most = std::max(-range.low, range.high); coloring.ramp == signed_ramp && most > 0)
            range = {-most, most};
        if (window != nullptr) range = *window;
        coloring.range = range;
    }
    for (Paint& paint : coloring.paints)
        for (const double value : paint.values)
            paint.colors.push_back(ramp_color(range.share_of(value), coloring.ramp));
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
    coloring.unit = symbol_of_attribute(name, common_unit(scene));
    if (name == "deviation") coloring.ramp = signed_ramp;
    for (std::size_t index = 0; index < scene.figures.size(); ++index) {
        const Attribute* attribute = scene.figures[index].attribute(name);
        if (attribute == nullptr) continue;
        Paint& paint = coloring.paints[index];
        paint.domain = attribute->domain;
        for (std::size_t element = 0; element < scene.figures[index].mesh.count(attribute->domain); ++element) {
            const std::span<const double> value = (*attribute)[element];
            if (const auto color = direct_color(*attribute, value)) paint.colors.push_back(*color);
            else paint.values.push_back(magnitude_of(value));
        }
        if (attribute->width > 1 && !paint.values.empty()) coloring.quantity = fmt::format("length of {}", name);
    }
}

void paint_column(const Scene& scene, const std::string& name, Coloring& coloring) {
    coloring.unit = symbol_of_column(name, common_unit(scene));
    for (std::size_t index = 0; index < scene.figures.size(); ++index)
        if (const LabelColumn* column = scene.figures[index].column(name)) {
            coloring.paints[index].by_label = true;
            coloring.paints[index].values = column->values;
        }
}

void paint_sizes(const Scene& scene, Coloring& coloring) {
    coloring.quantity = "diagonal of the part's box";
    coloring.unit = unit_symbol(common_unit(scene));
    // A container would take the top of the ramp, and leave one shade for all that it holds.
    for (std::size_t index = 0; index < scene.figures.size(); ++index)
        if (!scene.figures[index].container) coloring.paints[index].values = sizes_of(scene.figures[index]);
}

void paint_labels(const Figure& figure, Paint& paint) {
    paint.by_label = true;
    for (const double label : figure.labels.values) paint.colors.push_back(label_color(label));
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
    const auto add = [&](const std::string& name) {
        if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    };
    for (const Figure& figure : scene.figures) {
        for (const Attribute& attribute : figure.mesh.attributes) add(attribute.name);
        for (const LabelColumn& column : figure.labels.columns) add(column.name);
    }
    return names;
}

std::string chosen_coloring(const Scene& scene) {
    if (scene.color == "auto") {
        if (has_attribute(scene, "color")) return "color";
        return has_groups(scene) ? "group" : has_face_labels(scene) ? "label" : "input";
    }
    const std::vector<std::string> names = coloring_names(scene);
    if (std::ranges::find(names, scene.color) != names.end()) return scene.color;
    if (scene.color == "group") return "input";
    throw Error("\"color\" is \"{}\", but no input has such an attribute or column; choose from auto, {}", scene.color,
                fmt::join(names, ", "));
}

Coloring coloring_of(const Scene& scene, const std::string& name) {
    Coloring coloring{.quantity = name};
    const bool is_attribute = has_attribute(scene, name), is_column = !is_attribute && has_column(scene, name);
    for (std::size_t index = 0; index < scene.figures.size(); ++index) {
        const bool is_clear = scene.figures[index].container && (is_column || name == "size");
        coloring.paints.push_back({is_clear ? clear_glass : distinct_color(index)});
    }
    const auto paint_each = [&](void (*paint)(const Figure&, Paint&)) {
        for (std::size_t index = 0; index < scene.figures.size(); ++index)
            paint(scene.figures[index], coloring.paints[index]);
    };
    const ValueRange* window = scene.window && name == chosen_coloring(scene) ? &*scene.window : nullptr;
    if (name == "label" && has_face_labels(scene)) {
        paint_each(paint_labels);
    } else if (is_attribute) {
        paint_attribute(scene, name, coloring);
        paint_ramp(coloring, window);
    } else if (is_column) {
        paint_column(scene, name, coloring);
        paint_ramp(coloring, window);
    } else if (name == "group") {
        paint_groups(scene, coloring);
    } else if (name == "part") {
        paint_parts(scene, coloring);
    } else if (name == "size") {
        paint_sizes(scene, coloring);
        // Parts of one shape differ in size by the rounding of their positions, which are often floats.
        paint_ramp(coloring, window, 1e-4);
    } else if (name == "random") {
        paint_each(paint_at_random);
    }
    return coloring;
}

} // namespace voxflow::plugins::preview
