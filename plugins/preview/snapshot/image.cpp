#include "preview/snapshot/image.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::preview {

Color backdrop_of_row(int y, ImageSize size) { return color_of(backdrop((y + 0.5) / size.height)); }

Image::Image(ImageSize size) : size_(size) {
    require_memory(double(offset(0, size.height)), "a picture of this size");
    bytes_.resize(offset(0, size.height));
    for (int y = 0; y < size.height; ++y) {
        const Color color = backdrop_of_row(y, size);
        for (int x = 0; x < size.width; ++x) set(x, y, color);
    }
}

Color Image::at(int x, int y) const {
    const std::uint8_t* pixel = &bytes_[offset(x, y)];
    return Color{pixel[0]} << 16 | Color{pixel[1]} << 8 | pixel[2];
}

void Image::set(int x, int y, Color color) {
    std::uint8_t* pixel = &bytes_[offset(x, y)];
    for (int channel = 0; channel < 3; ++channel) pixel[channel] = std::uint8_t(color >> (16 - 8 * channel));
}

void Image::blend(int x, int y, Color color, double cover) {
    if (x >= 0 && y >= 0 && x < size_.width && y < size_.height)
        set(x, y, color_of(mixed(channels_of(at(x, y)), channels_of(color), cover)));
}

void Image::for_each_row(const RowSink& take) const {
    std::vector<Color> row(std::size_t(size_.width));
    for (int y = 0; y < size_.height; ++y) {
        check_cancelled();
        for (int x = 0; x < size_.width; ++x) row[std::size_t(x)] = at(x, y);
        take(row);
    }
}

} // namespace voxflow::plugins::preview
