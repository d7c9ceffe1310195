#pragma once

#include "preview/scene/scene.hpp"
#include "preview/snapshot/image.hpp"

namespace voxflow::plugins::preview {

/// Returns a shaded picture of a scene, framed to fit. `samples` is the number of rays for each pixel, and the time
/// follows it.
Image render(const Scene& scene, ImageSize size, int samples = 4);

} // namespace voxflow::plugins::preview
