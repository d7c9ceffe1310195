#include "preview/snapshot/image.hpp"

#include <voxflow/core/error.hpp>

#include <png.h>

namespace voxflow::plugins::preview {

Image::Image(ImageSize size) : size_(size), bytes_(offset(0, size.height)) {
    for (int y = 0; y < size.height; ++y) {
        const Color color = color_of(backdrop((y + 0.5) / size.height));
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

std::string Image::png() const {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = png_uint_32(size_.width);
    image.height = png_uint_32(size_.height);
    image.format = PNG_FORMAT_RGB;
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string file(length, '\0');
    if (png_image_write_to_memory(&image, file.data(), &length, 0, bytes_.data(), 0, nullptr) == 0)
        throw Error("the picture cannot be encoded: {}", std::string_view(image.message));
    file.resize(length);
    return file;
}

} // namespace voxflow::plugins::preview
