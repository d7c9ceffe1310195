#pragma once

#include "preview/scene/colors.hpp"
#include "preview/scene/scene.hpp"

namespace voxflow::plugins::preview {

/// The colours of one figure.
struct Paint {
    Color plain = 0; ///< of what `colors` does not cover
    Domain domain = Domain::vertex;
    std::vector<Color> colors = {}; ///< one for each element of the domain, or none

    Color at_corner(const Figure& figure, std::size_t corner) const {
        return colors.empty() ? plain : colors[figure.element_at(domain, corner)];
    }
    Color at_dot(VertexIndex vertex) const {
        return colors.empty() || domain != Domain::vertex ? plain : colors[vertex];
    }
};

/// One way to colour a scene.
struct Coloring {
    std::vector<Paint> paints = {}; ///< for each figure
    /// What the colours mean: named swatches, or the values at the two ends of the ramp.
    std::vector<std::pair<std::string, Color>> swatches = {};
    std::optional<std::pair<double, double>> range = {};
};

/// The ways to colour this scene: input, group if it has any, part, size, random, and then its attributes.
std::vector<std::string> coloring_names(const Scene& scene);

/// The scene's own choice, with "auto" settled: the attribute "color", or else groups, or else inputs.
/// Throws for a name that the scene does not offer.
std::string chosen_coloring(const Scene& scene);

/// `name` is one of `coloring_names`. An attribute goes before a built-in way of the same name.
Coloring coloring_of(const Scene& scene, const std::string& name);

} // namespace voxflow::plugins::preview
