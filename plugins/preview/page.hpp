#pragma once

#include "scene.hpp"

namespace voxflow::preview {

/// An HTML page that shows a scene, and needs no other file. `page/data.d.ts` describes the data in it.
std::string page_of(const Scene& scene, std::string_view title);

} // namespace voxflow::preview
