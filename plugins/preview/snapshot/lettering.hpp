#pragma once

#include "preview/snapshot/image.hpp"

namespace voxflow::plugins::preview {

/// Draws numbers and axis names with a pen, so that no font is needed. It knows digits and "xyze=+-."; other
/// characters are spaces. `height` is that of a digit, and `left` and `top` its corner, in pixels.
void draw_text(Image& image, std::string_view text, double left, double top, double height, Color color);

double text_width(std::string_view text, double height);

} // namespace voxflow::plugins::preview
