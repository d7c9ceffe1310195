#pragma once

#include "image.hpp"
#include "scene.hpp"

namespace voxflow::preview {

/// A shaded picture of a scene, framed to fit. `samples` is the number of rays for each pixel; time follows it.
Image render(const Scene& scene, ImageSize size, int samples = 4);

} // namespace voxflow::preview
