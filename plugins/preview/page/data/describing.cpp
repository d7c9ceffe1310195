#include "preview/page/data/describing.hpp"

#include "preview/scene/paint.hpp"
#include "preview/scene/quantities.hpp"

#include <bit>

namespace voxflow::plugins::preview {
namespace {

using Words = Arrays::Words;

std::uint32_t bits_of(double value) { return std::bit_cast<std::uint32_t>(float(value)); }
std::string_view name_of(Domain domain) { return std::array{"vertex", "face", "corner"}[std::size_t(domain)]; }

Datum describe_range(ValueRange range) { return Datum::Object{{"low", range.low}, {"high", range.high}}; }

Datum describe_ramp(const Ramp& ramp) { return Datum::List(ramp.begin(), ramp.end()); }

Datum describe_attribute(const Attribute* attribute, int width, Arrays& arrays) {
    if (attribute == nullptr || attribute->width != width) return {};
    Words words(attribute->values.size());
    std::ranges::transform(attribute->values, words.begin(), bits_of);
    return Datum::Object{{"domain", name_of(attribute->domain)},
                         {"values", arrays.add(std::move(words), std::size_t(width))}};
}

Datum describe_labels(const Figure& figure, Arrays& arrays) {
    const Labels& labels = figure.labels;
    if (labels.values.empty()) return {};
    return Datum::Object{{"values", arrays.add(labels.values)},
                         {"of_triangle", arrays.add(labels.of_triangle)},
                         {"of_vertex", figure.dots.empty() ? Datum() : arrays.add(labels.of_vertex)}};
}

Datum describe_figure(const Figure& figure, Arrays& arrays) {
    const Frame frame(figure.extent);
    Words positions;
    for (const Vec3& point : figure.mesh.points)
        for (int axis = 0; axis < 3; ++axis) positions.push_back(bits_of(frame.local(point)[axis]));
    const bool all_triangles = figure.input.faces == figure.input.triangles();
    return Datum::Object{{"name", figure.name},
                         {"unit", figure.unit == LengthUnit::none ? "" : unit_symbol(figure.unit)},
                         {"input_vertices", figure.input.vertices},
                         {"input_triangles", figure.input.triangles()},
                         {"thinned", figure.thinned},
                         {"glass", figure.glass},
                         {"origin", frame.origin},
                         {"scale", frame.scale},
                         {"dot_radius", figure.dot_radius},
                         {"positions", arrays.add(std::move(positions), 3)},
                         {"corners", arrays.add(figure.mesh.corners, 3)},
                         {"dots", arrays.add(figure.dots)},
                         {"diagonals", all_triangles ? Datum() : arrays.add(figure.diagonals)},
                         {"input_vertex", arrays.add(figure.input_vertex)},
                         {"input_triangle", arrays.add(figure.input_triangle)},
                         {"input_face", all_triangles ? Datum() : arrays.add(figure.input_face)},
                         {"labels", describe_labels(figure, arrays)},
                         {"normal", describe_attribute(figure.attribute("normal"), 3, arrays)},
                         {"uv", describe_attribute(figure.attribute("uv"), 2, arrays)}};
}

Datum describe_coloring(const Scene& scene, const std::string& name, Arrays& arrays) {
    Coloring coloring = coloring_of(scene, name);
    Datum::List paints, swatches;
    for (Paint& paint : coloring.paints) {
        // The page works the colours out from the values, where there are any.
        const bool has_values = !paint.values.empty(), has_colors = !has_values && !paint.colors.empty();
        paints.emplace_back(Datum::Object{{"plain", paint.plain},
                                          {"domain", paint.by_label ? "label" : name_of(paint.domain)},
                                          {"colors", has_colors ? arrays.add(std::move(paint.colors)) : Datum()},
                                          {"values", has_values ? arrays.add(paint.values) : Datum()}});
    }
    for (const auto& [label, color] : coloring.swatches)
        swatches.emplace_back(Datum::Object{{"name", label}, {"color", color}});
    return Datum::Object{{"name", name},
                         {"quantity", coloring.quantity},
                         {"unit", coloring.unit},
                         {"paints", paints},
                         {"ramp", describe_ramp(coloring.ramp)},
                         {"swatches", swatches},
                         {"range", coloring.range ? describe_range(*coloring.range) : Datum()}};
}

Datum describe_layer(const StackLayer& layer, LengthUnit unit, Arrays& arrays) {
    Datum::List samples, columns;
    for (const Block& block : layer.samples) samples.push_back(arrays.add(block));
    for (const LabelColumn& column : layer.columns)
        columns.emplace_back(Datum::Object{{"name", column.name},
                                           {"unit", symbol_of_column(column.name, unit)},
                                           {"values", arrays.add(column.values)}});
    return Datum::Object{{"name", layer.name},
                         {"kind", voxflow::name_of(layer.tint.kind)},
                         {"range", layer.tint.has_ramp() ? describe_range(layer.tint.range) : Datum()},
                         {"opacity", layer.tint.opacity()},
                         {"samples", samples},
                         {"labels", columns.empty() ? Datum() : arrays.add(layer.labels)},
                         {"columns", columns}};
}

Datum describe_palette() {
    Datum::List labels, label_tints;
    for (int label = 0; label < label_color_count; ++label) {
        labels.emplace_back(label_color(label));
        label_tints.emplace_back(Tint{Kind::labels}.color(label));
    }
    return Datum::Object{{"ramp", describe_ramp(rising_ramp)},
                         {"no_number", no_number},
                         {"empty", Shading::empty},
                         {"inside", Datum::List{Shading::inside[0], Shading::inside[1]}},
                         {"outside", Datum::List{Shading::outside[0], Shading::outside[1]}},
                         {"tint", Tint::plain},
                         {"labels", labels},
                         {"label_tints", label_tints}};
}

} // namespace

Datum describe_scene(const Scene& scene, Arrays& arrays) {
    const std::string chosen = chosen_coloring(scene);
    Datum::List figures, colorings;
    for (const Figure& figure : scene.figures) figures.push_back(describe_figure(figure, arrays));
    for (const std::string& name : coloring_names(scene)) colorings.push_back(describe_coloring(scene, name, arrays));
    return Datum::Object{{"zenith", scene.bearing.zenith}, {"right", scene.bearing.right}, {"back", scene.bearing.back},
                         {"opacity", scene.opacity},       {"wireframe", scene.wireframe}, {"coloring", chosen},
                         {"no_number", no_number},         {"figures", figures},           {"colorings", colorings}};
}

Datum describe_stack(const Stack& stack, Arrays& arrays) {
    Datum::List samplings, layers;
    for (const Sampling& sampling : stack.samplings)
        samplings.emplace_back(
            Datum::Object{{"first", sampling.first}, {"step", sampling.step}, {"count", sampling.count}});
    for (const StackLayer& layer : stack.layers) layers.push_back(describe_layer(layer, stack.unit, arrays));
    const Affine& map = stack.lattice.map;
    return Datum::Object{{"first", stack.lattice.bounds.min},
                         {"size", stack.lattice.bounds.size()},
                         {"origin", map.origin},
                         {"axes", Datum::List{map.axes[0], map.axes[1], map.axes[2]}},
                         {"unit", lattice_symbol(map, stack.unit)},
                         {"at", stack.at},
                         {"window", describe_range(stack.window)},
                         {"palette", describe_palette()},
                         {"samplings", samplings},
                         {"layers", layers}};
}

} // namespace voxflow::plugins::preview
