#include "preview/snapshot/render.hpp"

#include "preview/snapshot/captions.hpp"
#include "preview/snapshot/studio.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::preview {
namespace {

/// The pixels of each 4 x 4 square share out the directions of light among them (interleaved sampling: Keller and
/// Heidrich, 2001). Each pixel then borrows from the pixels within `reach` that show the same surface.
constexpr int period = 4, reach = period / 2;
constexpr int window_side = 128;

/// Returns where a ray crosses its pixel. No two rays share a row or a column, so an edge that runs nearly along either
/// axis gets every shade.
std::pair<double, double> place_in_pixel(int sample, int samples) {
    if (samples == 4) return {(sample + 0.5) / 4, std::array{0.375, 0.875, 0.125, 0.625}[std::size_t(sample)]};
    const double turns = 0.5 + sample * (std::numbers::phi - 1);
    return {(sample + 0.5) / samples, turns - std::floor(turns)};
}

/// A window is the rectangle of the picture that one task draws. It holds the sum of the rays of each of its pixels,
/// and of the pixels within reach of it.
class Window {
public:
    Window(const Studio& studio, int left, int top, int width, int height, int samples)
        : studio_(studio), left_(left - reach), top_(top - reach), width_(width + 2 * reach), samples_(samples) {
        for (int y = top_; y < top + height + reach; ++y) {
            check_cancelled();
            for (int x = left_; x < left_ + width_; ++x) pixels_.push_back(traced(x, y));
        }
    }

    Color color_at(int x, int y) const {
        const Sample& pixel = at(x, y);
        const auto [sky_seen, lamp_seen] = pixel.landed > 0 ? seen_round(x, y) : std::pair(0.0, 0.0);
        const Vec3 light = (pixel.fixed + pixel.sky * sky_seen + pixel.lamp * lamp_seen) / samples_;
        return color_of({std::sqrt(light.x), std::sqrt(light.y), std::sqrt(light.z)});
    }

private:
    const Sample& at(int x, int y) const { return pixels_[std::size_t((y - top_) * width_ + x - left_)]; }

    Sample traced(int x, int y) const {
        const int in_square = (y & (period - 1)) * period + (x & (period - 1));
        Sample sum;
        for (int sample = 0; sample < samples_; ++sample) {
            const auto [across, down] = place_in_pixel(sample, samples_);
            const int direction = sample * period * period + in_square * 7 % (period * period);
            sum.add(studio_.look(x + across, y + down, std::size_t(direction)));
        }
        if (sum.landed > 0) sum.point = sum.point / sum.landed;
        sum.normal = normalized(sum.normal);
        return sum;
    }

    /// Returns the shares of the sky and of the lamp that a pixel's surface sees. They are means over the pixels round
    /// it, each weighted by how well it agrees with this pixel's normal and lies in its plane.
    std::pair<double, double> seen_round(int x, int y) const {
        const Sample& pixel = at(x, y);
        const double tolerance = 3 * studio_.camera().pixel_at(length(pixel.point - studio_.camera().eye()));
        double landed = 0, sky = 0, lamp = 0;
        for (int down = -reach; down <= reach; ++down)
            for (int across = -reach; across <= reach; ++across) {
                const Sample& other = at(x + across, y + down);
                const double off_plane = std::abs(dot(other.point - pixel.point, pixel.normal)) / tolerance;
                const double alike = std::clamp(2 * dot(other.normal, pixel.normal) - 0.6, 0.0, 1.0) *
                                     std::clamp(2 - 2 * off_plane, 0.0, 1.0);
                // The first and the last row or column have the same directions, so each counts half.
                const double column_weight = std::abs(across) == reach ? 0.5 : 1;
                const double row_weight = std::abs(down) == reach ? 0.5 : 1;
                const double weight = across == 0 && down == 0 ? 1 : alike * column_weight * row_weight;
                landed += weight * other.landed;
                sky += weight * other.sky_seen;
                lamp += weight * other.lamp_seen;
            }
        return {sky / landed, lamp / landed};
    }

    const Studio& studio_;
    int left_, top_, width_, samples_;
    std::vector<Sample> pixels_;
};

/// Holds the finished pixels of one window, in rows from the top.
struct DrawnWindow {
    int left, width, height;
    std::vector<Color> colors = {};
};

DrawnWindow draw_window(const Studio& studio, ImageSize size, int left, int top, int samples) {
    DrawnWindow drawn{left, std::min(window_side, size.width - left), std::min(window_side, size.height - top)};
    const Window window(studio, left, top, drawn.width, drawn.height, samples);
    for (int y = top; y < top + drawn.height; ++y)
        for (int x = left; x < left + drawn.width; ++x) drawn.colors.push_back(window.color_at(x, y));
    return drawn;
}

/// Hands a picture's rows on, but holds the last few back until it has drawn the key of a ramp over them.
class KeyedRows {
public:
    KeyedRows(const Coloring& coloring, ImageSize size, bool with_key, const RowSink& take)
        : coloring_(coloring), take_(take), letter_(with_key && coloring.range ? letter_height(size) : 0),
          foot_({size.width, int(2.2 * letter_)}), next_row_(foot_.size().height - size.height) {}

    void add(std::span<const Color> row) {
        const int y = next_row_++;
        if (y < 0) return take_(row);
        for (std::size_t x = 0; x < row.size(); ++x) foot_.set(int(x), y, row[x]);
        if (next_row_ < foot_.size().height) return;
        const ValueRange range = coloring_.range.value_or(ValueRange{});
        const auto color = [&](double value) { return ramp_color(range.share_of(value), coloring_.ramp); };
        draw_key(foot_, {coloring_.quantity, color, range, coloring_.unit}, letter_, 0.3 * letter_,
                 foot_.size().width - 2 * letter_, letter_);
        foot_.for_each_row(take_);
    }

private:
    const Coloring& coloring_;
    const RowSink& take_;
    double letter_;
    Image foot_;
    /// Rows are counted from the top of the foot.
    int next_row_;
};

} // namespace

void render(const Scene& scene, ImageSize size, int samples, const RowSink& take, bool with_key) {
    const auto width = std::size_t(size.width);
    if (extent_of(scene).empty()) {
        for (int y = 0; y < size.height; ++y) take(std::vector(width, backdrop_of_row(y, size)));
        return;
    }
    const Studio studio(scene, size, std::size_t(period * period * samples));
    const int columns = (size.width + window_side - 1) / window_side;
    const int rows = (size.height + window_side - 1) / window_side;
    std::vector<Color> strip(width * window_side);
    KeyedRows keyed(studio.coloring(), size, with_key, take);
    in_order(
        std::size_t(columns) * std::size_t(rows),
        [&](std::size_t index) {
            return draw_window(studio, size, int(index) % columns * window_side, int(index) / columns * window_side,
                               samples);
        },
        [&](const DrawnWindow& drawn) {
            for (int y = 0; y < drawn.height; ++y) {
                const auto row = std::span(strip).subspan(std::size_t(y) * width, width);
                std::copy_n(drawn.colors.begin() + y * drawn.width, drawn.width, row.begin() + drawn.left);
                if (drawn.left + drawn.width == size.width) keyed.add(row);
            }
        });
}

} // namespace voxflow::plugins::preview
