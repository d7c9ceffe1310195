#pragma once

#include "preview/scene/scene.hpp"

namespace voxflow::plugins::preview {

/// Returns an HTML page that shows a scene and needs no other file. `page/data.d.ts` describes the data in it.
std::string page_of(const Scene& scene, std::string_view title);

} // namespace voxflow::plugins::preview
