#pragma once

#include "preview/scene/colors.hpp"

#include <functional>
#include <span>
#include <vector>

namespace voxflow::plugins::preview {

struct ImageSize {
    static constexpr int max_side = 8192;

    int width = 1024, height = 768;
};

/// Takes the rows of a picture one by one, from the top.
using RowSink = std::function<void(std::span<const Color> row)>;

/// Returns the colour that a row has where nothing is drawn.
Color backdrop_of_row(int y, ImageSize size);

/// An image holds its pixels in rows from the top. A new one shows the backdrop.
class Image {
public:
    explicit Image(ImageSize size);

    ImageSize size() const { return size_; }
    Color at(int x, int y) const;
    void set(int x, int y, Color color);
    /// Lays a colour over a pixel, with a cover from 0 to 1. A place outside the image is ignored.
    void blend(int x, int y, Color color, double cover);

    void for_each_row(const RowSink& take) const;

private:
    std::size_t offset(int x, int y) const { return 3 * (std::size_t(y) * std::size_t(size_.width) + std::size_t(x)); }

    ImageSize size_;
    std::vector<std::uint8_t> bytes_;
};

} // namespace voxflow::plugins::preview
