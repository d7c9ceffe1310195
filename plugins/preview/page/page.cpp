#include "preview/page/page.hpp"

#include "page_sources.hpp"
#include "preview/page/packing.hpp"
#include "preview/scene/paint.hpp"

#include <voxflow/core/datum.hpp>
#include <voxflow/core/work.hpp>

#include <fmt/format.h>

#include <bit>

namespace voxflow::plugins::preview {
namespace {

using Words = std::vector<std::uint32_t>;

std::uint32_t bits_of(double value) { return std::bit_cast<std::uint32_t>(float(value)); }
std::string_view name_of(Domain domain) { return std::array{"vertex", "face", "corner"}[std::size_t(domain)]; }
std::string css_color(Color color) { return fmt::format("#{:06x}", color); }

/// Collects the large arrays of a page, which the scene's description refers to by number.
class Arrays {
public:
    /// Adds an array, and returns the reference to it. `stride` is the number of words in each of its elements.
    Datum add(Words words, std::size_t stride = 1) {
        arrays_.emplace_back(std::move(words), stride);
        return Datum::Object{{"number", arrays_.size() - 1}, {"stride", stride}};
    }
    /// Adds 64-bit numbers, each as a low and a high word.
    Datum add(const std::vector<std::uint64_t>& numbers) {
        Words words;
        words.reserve(2 * numbers.size());
        for (const std::uint64_t number : numbers) {
            words.push_back(std::uint32_t(number));
            words.push_back(std::uint32_t(number >> 32));
        }
        return add(std::move(words), 2);
    }

    std::string html() const {
        std::vector<std::string> texts(arrays_.size());
        parallel_for(texts.size(),
                     [&](std::size_t index) { texts[index] = packed(arrays_[index].first, arrays_[index].second); });
        std::string elements;
        for (std::size_t index = 0; index < texts.size(); ++index)
            elements += fmt::format("<script type=\"text/plain\" id=\"array-{}\">{}</script>\n", index, texts[index]);
        return elements;
    }

private:
    std::vector<std::pair<Words, std::size_t>> arrays_;
};

Datum describe_attribute(const Attribute* attribute, int width, Arrays& arrays) {
    if (attribute == nullptr || attribute->width != width) return {};
    Words words(attribute->values.size());
    std::ranges::transform(attribute->values, words.begin(), bits_of);
    return Datum::Object{{"domain", name_of(attribute->domain)},
                         {"values", arrays.add(std::move(words), std::size_t(width))}};
}

Datum describe_figure(const Figure& figure, Arrays& arrays) {
    const Frame frame(figure.extent);
    Words positions;
    for (const Vec3& point : figure.mesh.points)
        for (int axis = 0; axis < 3; ++axis) positions.push_back(bits_of(frame.local(point)[axis]));
    const bool all_triangles = figure.input.faces == figure.input.triangles();
    return Datum::Object{{"name", figure.name},
                         {"unit", voxflow::name_of(figure.unit)},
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
                         {"normal", describe_attribute(figure.attribute("normal"), 3, arrays)},
                         {"uv", describe_attribute(figure.attribute("uv"), 2, arrays)}};
}

Datum describe_coloring(const Scene& scene, const std::string& name, Arrays& arrays) {
    Coloring coloring = coloring_of(scene, name);
    Datum::List paints, swatches, ramp;
    for (Paint& paint : coloring.paints)
        paints.emplace_back(
            Datum::Object{{"plain", paint.plain},
                          {"domain", name_of(paint.domain)},
                          {"colors", paint.colors.empty() ? Datum() : arrays.add(std::move(paint.colors))}});
    for (const auto& [label, color] : coloring.swatches)
        swatches.emplace_back(Datum::Object{{"name", label}, {"color", css_color(color)}});
    for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) ramp.emplace_back(css_color(ramp_color(share)));
    Datum range;
    if (coloring.range)
        range = Datum::Object{{"low", coloring.range->first},
                              {"high", coloring.range->second},
                              {"unit", voxflow::name_of(coloring.unit)},
                              {"ramp", ramp}};
    return Datum::Object{{"name", name}, {"paints", paints}, {"swatches", swatches}, {"range", range}};
}

/// Returns JSON that can stand in a script element. It has no "<", so no text in it can end that element.
std::string inert_json(const Datum& value) {
    std::string text;
    for (const char character : value.json()) {
        if (character == '<') text += "\\u003c";
        else text += character;
    }
    return text;
}

/// Returns the page's import map. The scripts are modules that import each other by name, and the map leads each name
/// to a URL that holds the module itself.
Datum import_map() {
    Datum::Object imports;
    for (const auto& [name, text] : page_modules)
        imports.push_back({std::string(name), "data:text/javascript;base64," + base64(text)});
    return Datum::Object{{"imports", imports}};
}

} // namespace

std::string page_of(const Scene& scene, std::string_view title) {
    const std::string chosen = chosen_coloring(scene);
    Arrays arrays;
    Datum::List figures, colorings;
    for (const Figure& figure : scene.figures) figures.push_back(describe_figure(figure, arrays));
    for (const std::string& name : coloring_names(scene)) colorings.push_back(describe_coloring(scene, name, arrays));
    const Datum description = Datum::Object{{"title", title},
                                            {"zenith", scene.bearing.zenith},
                                            {"right", scene.bearing.right},
                                            {"back", scene.bearing.back},
                                            {"opacity", scene.opacity},
                                            {"wireframe", scene.wireframe},
                                            {"coloring", chosen},
                                            {"figures", figures},
                                            {"colorings", colorings}};
    return fmt::format(fmt::runtime(page_html), fmt::arg("style", fmt::format("<style>\n{}</style>", page_css)),
                       fmt::arg("imports", inert_json(import_map())), fmt::arg("scene", inert_json(description)),
                       fmt::arg("arrays", arrays.html()));
}

} // namespace voxflow::plugins::preview
