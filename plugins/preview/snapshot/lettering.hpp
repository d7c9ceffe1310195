#pragma once

#include "preview/snapshot/image.hpp"

namespace voxflow::plugins::preview {

/// Draws numbers, axis names and units with a pen, so that no font is needed. It knows the digits, "xyze=+-." and the
/// letters in the names of units, and leaves a space for any other character. `height` is that of a digit, and `left`
/// and `top` give the first one's corner, all in pixels.
void draw_text(Image& image, std::string_view text, double left, double top, double height, Color color);

double text_width(std::string_view text, double height);

} // namespace voxflow::plugins::preview
