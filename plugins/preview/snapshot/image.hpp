#pragma once

#include "preview/scene/colors.hpp"

#include <string>
#include <vector>

namespace voxflow::plugins::preview {

struct ImageSize {
    static constexpr int max_side = 8192;

    int width = 1024, height = 768;
};

/// Pixels in rows from the top, which start as the backdrop.
class Image {
public:
    explicit Image(ImageSize size);

    ImageSize size() const { return size_; }
    Color at(int x, int y) const;
    void set(int x, int y, Color color);
    /// Lays a colour over a pixel, if there is one at that place.
    void blend(int x, int y, Color color, double cover);

    /// The bytes of a PNG file.
    std::string png() const;

private:
    std::size_t offset(int x, int y) const { return 3 * (std::size_t(y) * std::size_t(size_.width) + std::size_t(x)); }

    ImageSize size_;
    std::vector<std::uint8_t> bytes_;
};

} // namespace voxflow::plugins::preview
