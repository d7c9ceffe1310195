#pragma once

#include "preview/scene/figure.hpp"

#include <array>
#include <optional>

namespace voxflow::plugins::preview {

struct NamedMesh {
    std::string name;
    Mesh mesh;
};

struct SceneOptions {
    std::size_t budget = 1'000'000; ///< triangles and dots of all inputs together
    std::optional<Vec3> view = {};  ///< towards the eye; by default from the front, the right and above
    Vec3 up = {0, 0, 1};
    /// Of the meshes whose box holds another input, or of all if there are none. By default those are faint.
    std::optional<double> opacity = {};
    std::optional<double> point_radius = {}; ///< in world units; by default it follows the points' spacing
    std::string color = "auto";
    bool wireframe = false;
};

/// A direction of sight, as unit vectors in the world.
struct Bearing {
    Vec3 zenith;
    Vec3 right, up, back; ///< of the picture; `back` points to the eye
};

/// Throws if `view` or `up` is no direction.
Bearing bearing_of(const SceneOptions& options);

/// What both the picture and the page show.
struct Scene {
    std::vector<Figure> figures;
    Bearing bearing;
    double opacity = 1;
    std::string color;
    bool wireframe = false;
};

/// Small inputs stay whole, and the others share what is left of the budget.
Scene scene_of(const std::vector<NamedMesh>& inputs, const SceneOptions& options);

/// Coordinates in which a box lies within -1 to 1, so that floats serve however far off and small it is.
struct Frame {
    Vec3 origin;
    double scale = 1;

    explicit Frame(const Extent& extent);
    Vec3 local(Vec3 point) const { return (point - origin) / scale; }
};

/// Of all that is drawn, the dots' size included.
Extent extent_of(const Scene& scene);

} // namespace voxflow::plugins::preview
