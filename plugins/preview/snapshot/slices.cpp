#include "preview/snapshot/slices.hpp"

#include "preview/scene/quantities.hpp"
#include "preview/scene/stack.hpp"
#include "preview/snapshot/captions.hpp"
#include "preview/snapshot/lettering.hpp"
#include "preview/snapshot/section.hpp"

#include <voxflow/core/work.hpp>

#include <fmt/format.h>

#include <map>

namespace voxflow::plugins::preview {
namespace {

struct Area {
    double left, top, width, height;
};

/// A panel is the rectangle of pixels that shows the slice across `axis`.
struct Panel {
    int axis;
    int left = 0, top = 0, width = 0, height = 0;
    /// The slice's last row lies this many pixels to the right of its first, as on a sheared lattice.
    int slant = 0;
    /// The panel and its captions stay within this area.
    Area place = {};
    Section section = {}, overlay = {};
};

/// An outline is the parallelogram that a slice covers in the world, turned so that its rows are level.
struct Outline {
    double row_length, height, slant;

    double width() const { return row_length + std::abs(slant); }
};

Outline outline_of(const Lattice& lattice, int axis) {
    const auto [across, down] = axes_across(axis);
    const Vec3 row = lattice.map.axes[std::size_t(across)], column = lattice.map.axes[std::size_t(down)];
    const Index3 size = lattice.bounds.size();
    return {size[across] * length(row), size[down] * length(cross(normalized(row), column)),
            size[down] * dot(normalized(row), column)};
}

/// Returns the axes whose slices are more than a line of voxels, or a single axis if there are none.
std::vector<int> axes_to_show(Index3 size) {
    std::vector<int> axes;
    for (const int axis : {2, 1, 0})
        if (size[axes_across(axis).first] > 1 && size[axes_across(axis).second] > 1) axes.push_back(axis);
    return axes.empty() ? std::vector{size.z > 1 ? 1 : 2} : axes;
}

/// Returns the ways to share the room among one or three panels. Three can stand in a row, in a column, or as one large
/// panel beside two small ones.
std::vector<std::vector<Area>> arrangements(const Area& room, std::size_t count, double caption) {
    if (count == 1) return {{room}};
    const auto [left, top, width, height] = room;
    std::vector<Area> row, column;
    for (const double place : {0, 1, 2}) {
        row.push_back({left + place * width / 3, top, width / 3, height});
        column.push_back({left, top + place * height / 3, width, height / 3});
    }
    const double tall = std::min(height, (width + caption) * 2 / 3 + caption / 3), large = tall - caption;
    const double small = tall / 2 - caption;
    const double first = left + (width - large - small) / 2, upper = top + (height - tall) / 2;
    return {row,
            column,
            {{first, upper, large, tall},
             {first + large, upper, small, tall / 2},
             {first + large, upper + tall / 2, small, tall / 2}}};
}

/// Places the panels in the arrangement that gives them the most pixels. Each panel has `gap` round it, and `caption`
/// more, of which half is above it and half below.
std::vector<Panel> lay_out(const Lattice& lattice, const Area& room, double gap, double caption) {
    const std::vector<int> axes = axes_to_show(lattice.bounds.size());
    std::vector<Panel> best;
    double most = 0;
    for (const std::vector<Area>& places : arrangements(room, axes.size(), caption)) {
        std::vector<Panel> panels;
        double shown = 0;
        for (const int axis : axes) {
            const Area& place = places[panels.size()];
            const Outline outline = outline_of(lattice, axis);
            const double across = outline.width(), down = outline.height;
            const double scale = std::min((place.width - gap) / across, (place.height - gap - caption) / down);
            const int width = int(std::max(1.0, across * scale)), height = int(std::max(1.0, down * scale));
            const int slant = int(std::clamp<double>(outline.slant * std::max(scale, 0.0), 1 - width, width - 1));
            panels.push_back({axis, int(place.left + (place.width - width) / 2),
                              int(place.top + (place.height - height) / 2), width, height, slant, place});
            shown += width * height;
        }
        if (shown > most) {
            most = shown;
            best = std::move(panels);
        }
    }
    return best;
}

/// Returns the samples of the panels' volume or overlay, one panel after the other.
std::vector<double> values_in(const std::vector<Panel>& panels, Section Panel::*section) {
    std::vector<double> values;
    for (const Panel& panel : panels)
        values.insert(values.end(), (panel.*section).values.begin(), (panel.*section).values.end());
    return values;
}

Color tinted(Color beneath, const Tint& tint, double value) {
    return color_of(mixed(channels_of(beneath), channels_of(tint.color(value)), tint.opacity()));
}

/// Returns the colour of each sample of a panel.
std::vector<Color> colors_in(const Panel& panel, const Shading& shading, const Tint& tint) {
    const std::vector<double>&values = panel.section.values, &overlay = panel.overlay.values;
    std::vector<Color> colors(values.size());
    parallel_ranges(values.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            const Color color = shading.color(values[index]);
            colors[index] =
                !overlay.empty() && tint.covers(overlay[index]) ? tinted(color, tint, overlay[index]) : color;
        }
    });
    return colors;
}

/// Draws a panel, with each pixel the mean of four places. y runs down, as in an image file, and z runs up.
void draw_panel(Image& image, const Panel& panel, const std::vector<Color>& colors) {
    const Section& section = panel.section;
    const int row_length = panel.width - std::abs(panel.slant);
    const bool runs_down = panel.axis == 2;
    const double slant = runs_down ? panel.slant : -panel.slant;
    parallel_for(std::size_t(panel.height), [&](std::size_t line) {
        const int y = int(line);
        for (int x = 0; x < panel.width; ++x) {
            Vec3 sum;
            int covered = 0;
            for (const double down : {0.25, 0.75}) {
                const int row = int((y + down) * section.rows / panel.height);
                const double row_start = slant * (y + down) / panel.height - std::min(slant, 0.0);
                for (const double across : {0.25, 0.75}) {
                    const double column = (x + across - row_start) * section.columns / row_length;
                    if (column < 0 || column >= section.columns) continue;
                    const int stored_row = runs_down ? row : section.rows - 1 - row;
                    sum += channels_of(
                        colors[std::size_t(stored_row) * std::size_t(section.columns) + std::size_t(column)]);
                    ++covered;
                }
            }
            if (covered > 0) image.blend(panel.left + x, panel.top + y, color_of(sum / covered), covered / 4.0);
        }
    });
}

/// Writes the slice's index above a panel, and draws a scale bar below it. The panels' scales may differ.
void caption_panel(Image& image, const Panel& panel, const Volume& volume, int index, double letter) {
    draw_text(image, fmt::format("{} = {}", "xyz"[panel.axis], index), panel.left + 1, panel.top - 1.6 * letter, letter,
              caption_ink);
    const double row_pixels = panel.width - std::abs(panel.slant);
    draw_scale_bar(image,
                   {.pixels_per_unit = row_pixels / outline_of(volume.lattice(), panel.axis).row_length,
                    .most_pixels = std::max(0.3 * panel.width, 3 * letter),
                    .unit = lattice_symbol(volume.lattice().map, volume.unit()),
                    .left = double(panel.left),
                    .top = panel.top + panel.height + 0.6 * letter,
                    .room_left = panel.place.left,
                    .room_right = panel.place.left + panel.place.width},
                   letter);
}

ColorKey key_of_overlay(const Tint& tint, const std::string& name) {
    if (tint.has_ramp()) return {name, [tint](double value) { return tint.color(value); }, tint.range};
    return {name.empty() ? "overlay" : name, [tint](double value) { return tinted(0x808080, tint, value); }};
}

/// Returns the mean colour that each label of an overlay has in the panels, or none if they are too many for a key.
std::map<double, Color> colors_of_labels(const std::vector<Panel>& panels, const Shading& shading, const Tint& tint) {
    constexpr std::size_t most = 8;
    std::map<double, std::pair<Vec3, double>> sums;
    for (const Panel& panel : panels)
        for (std::size_t index = 0; index < panel.overlay.values.size(); ++index) {
            if (!tint.covers(panel.overlay.values[index])) continue;
            auto& [channels, count] = sums[panel.overlay.values[index]];
            channels += channels_of(shading.color(panel.section.values[index]));
            ++count;
            if (sums.size() > most) return {};
        }
    std::map<double, Color> colors;
    for (const auto& [label, sum] : sums) colors[label] = tinted(color_of(sum.first / sum.second), tint, label);
    return colors;
}

} // namespace

Image draw_slices(const Volume& volume, const std::optional<Volume>& overlay, const VolumePictureOptions& options) {
    const ImageSize size = options.size;
    Image image(size);
    if (volume.bounds().empty()) return image;
    const Index3 voxel = shared_voxel(volume.bounds(), options.at);

    // Two keys share a line if the picture is wide enough.
    const double letter = options.captions ? letter_height(size) : 0, gap = 1.5 * letter, line = 2 * letter;
    const bool keys_volume = volume.kind() == Kind::scalar || volume.kind() == Kind::sdf;
    const int key_count = int(keys_volume) + int(overlay.has_value());
    const int key_lines = size.width < 70 * letter ? key_count : std::min(key_count, 1);
    const Area room{gap / 2, gap / 2, size.width - gap, size.height - gap - key_lines * line};

    std::vector<Panel> panels = lay_out(volume.lattice(), room, gap, 3.2 * letter);
    for (Panel& panel : panels) {
        const auto most = [](int pixels) { return std::max(pixels, std::min(2 * pixels, 2048)); };
        const auto slice_of = [&](const Volume& source) {
            return section_of(source, panel.axis, voxel[panel.axis], most(panel.width), most(panel.height));
        };
        panel.section = slice_of(volume);
        if (overlay) panel.overlay = slice_of(*overlay);
    }
    const std::vector<double> covering = values_in(panels, &Panel::overlay);
    const Tint tint = overlay ? tint_of(overlay->kind(), covering) : Tint{};
    const Shading shading{
        volume.kind(), options.window ? *options.window
                                      : window_of(volume.kind(), values_in(panels, &Panel::section), tint, covering)};
    for (const Panel& panel : panels) draw_panel(image, panel, colors_in(panel, shading, tint));
    if (letter == 0) return image;

    for (const Panel& panel : panels) caption_panel(image, panel, volume, voxel[panel.axis], letter);
    std::vector<ColorKey> keys;
    if (keys_volume) {
        const bool has_unit = volume.kind() == Kind::sdf && volume.unit() != LengthUnit::none;
        keys.push_back({"", [&](double value) { return shading.color(value); }, shading.window,
                        has_unit ? unit_symbol(volume.unit()) : ""});
    }
    const bool has_labels = overlay && overlay->kind() == Kind::labels;
    if (overlay && !has_labels) keys.push_back(key_of_overlay(tint, options.overlay_name));
    Area place{room.left, room.top + room.height + 0.4 * letter, room.width / (key_lines < key_count ? 2 : 1), line};
    for (const ColorKey& key : keys) {
        draw_key(image, key, place.left, place.top, place.width, letter);
        if (key_lines < key_count) place.left += place.width;
        else place.top += line;
    }
    if (has_labels)
        draw_label_key(image, colors_of_labels(panels, shading, tint), place.left, place.top, place.width, letter);
    return image;
}

} // namespace voxflow::plugins::preview
