#pragma once

#include "preview/snapshot/image.hpp"

#include <map>
#include <optional>
#include <string>

/// These functions draw what explains a picture. `letter` is the height of a digit, and all lengths are in pixels.
namespace voxflow::plugins::preview {

constexpr Color caption_ink = 0x39445a;

/// Returns the height of the digits in a picture, or 0 if that is too small for any.
double letter_height(ImageSize size);

/// A key tells what colours mean. It has a bar of the colours in its range, or one swatch if that is a single value.
struct ColorKey {
    std::string title;
    std::function<Color(double value)> color;
    /// A key without a range has a swatch of the colour of 1, and no number.
    std::optional<ValueRange> range = {};
    std::string unit = {};
};

/// Draws a key in the middle of a line that is `width` long. A title that does not fit is cut short.
void draw_key(Image& image, const ColorKey& key, double left, double top, double width, double letter);

/// Draws a swatch with its number for each label, in the middle of a line that is `width` long, if they all fit.
void draw_label_key(Image& image, const std::map<double, Color>& colors, double left, double top, double width,
                    double letter);

/// Returns the greatest length that is 1, 2 or 5 times a power of ten, and at most `most`.
double round_length(double most);

struct ScaleBar {
    double pixels_per_unit = 1;
    /// The bar has a round length, of at most so many pixels.
    double most_pixels = 100;
    std::string unit = {};
    /// It starts here, or further left if it would otherwise leave its room.
    double left = 0, top = 0;
    double room_left = 0, room_right = 0;
};

/// Draws a scale bar with its length beside it, if there is room for both.
void draw_scale_bar(Image& image, const ScaleBar& bar, double letter);

} // namespace voxflow::plugins::preview
