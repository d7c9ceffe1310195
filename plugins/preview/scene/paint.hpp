#pragma once

#include "preview/scene/colors.hpp"
#include "preview/scene/scene.hpp"

namespace voxflow::plugins::preview {

/// A paint holds the colours of one figure.
struct Paint {
    /// Whatever `colors` does not cover has this colour.
    Color plain = 0;
    Domain domain = Domain::vertex;
    /// Holds one colour for each element of the domain, or is empty.
    std::vector<Color> colors = {};

    Color at_corner(const Figure& figure, std::size_t corner) const {
        return colors.empty() ? plain : colors[figure.element_at(domain, corner)];
    }
    Color at_dot(VertexIndex vertex) const {
        return colors.empty() || domain != Domain::vertex ? plain : colors[vertex];
    }
};

/// A colouring is one way to colour a scene, with its legend.
struct Coloring {
    /// Holds one paint for each figure.
    std::vector<Paint> paints = {};
    /// The legend has either named swatches or the range of values between the two ends of the ramp.
    std::vector<std::pair<std::string, Color>> swatches = {};
    std::optional<std::pair<double, double>> range = {};
    /// This is the unit of the range, if its values are lengths.
    LengthUnit unit = LengthUnit::none;
};

/// Returns the names of a scene's colourings: input, group if it has any groups, part, size, random, and then its
/// attributes.
std::vector<std::string> coloring_names(const Scene& scene);

/// Returns the name of the colouring that the scene asks for. "auto" becomes the attribute "color", or else "group", or
/// else "input". Throws for a name that the scene does not offer.
std::string chosen_coloring(const Scene& scene);

/// Returns the colouring of a name from `coloring_names`. An attribute wins over a built-in colouring of the same name.
Coloring coloring_of(const Scene& scene, const std::string& name);

} // namespace voxflow::plugins::preview
