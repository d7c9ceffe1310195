#pragma once

#include "preview/scene/colors.hpp"
#include "preview/scene/scene.hpp"

namespace voxflow::plugins::preview {

/// A paint holds the colours of one figure.
struct Paint {
    /// Whatever `colors` does not cover has this colour.
    Color plain = 0;
    Domain domain = Domain::vertex;
    /// If this is set, the paint's elements are the figure's labels, and `domain` does not count.
    bool by_label = false;
    /// Holds one colour for each element, or is empty.
    std::vector<Color> colors = {};
    /// Holds the number that gave each element its colour, if there is one: its value on the ramp, or the index of its
    /// swatch, with NaN for none.
    std::vector<double> values = {};

    Color at_corner(const Figure& figure, std::size_t corner) const {
        if (colors.empty()) return plain;
        return colors[by_label ? figure.labels.of_triangle[corner / 3] : figure.element_at(domain, corner)];
    }
    Color at_dot(const Figure& figure, VertexIndex vertex) const {
        if (colors.empty()) return plain;
        return by_label ? colors[figure.labels.of_vertex[vertex]] : domain == Domain::vertex ? colors[vertex] : plain;
    }
};

/// A colouring is one way to colour a scene, with its legend.
struct Coloring {
    /// Holds one paint for each figure.
    std::vector<Paint> paints = {};
    /// The legend has either named swatches or the range of values between the two ends of the ramp.
    std::vector<std::pair<std::string, Color>> swatches = {};
    std::optional<ValueRange> range = {};
    Ramp ramp = rising_ramp;
    /// These say what the values are, such as "diameter" and "µm". The unit is empty if it is not known.
    std::string quantity = {}, unit = {};
};

/// Returns the names of a scene's colourings: input, group if it has any groups, part, size, random, and then its
/// attributes and the columns of its tables.
std::vector<std::string> coloring_names(const Scene& scene);

/// Returns the name of the colouring that the scene asks for. "auto" becomes the attribute "color", or else "group", or
/// else "label" if faces have one, or else "input". Throws for a name that the scene does not offer.
std::string chosen_coloring(const Scene& scene);

/// Returns the colouring of a name from `coloring_names`. Of those with one name, an attribute comes before a
/// column, and that before a built-in colouring.
Coloring coloring_of(const Scene& scene, const std::string& name);

} // namespace voxflow::plugins::preview
