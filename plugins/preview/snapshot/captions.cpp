#include "preview/snapshot/captions.hpp"

#include "preview/snapshot/lettering.hpp"

#include <fmt/format.h>

namespace voxflow::plugins::preview {
namespace {

/// Returns the ends of a range with the fewest digits, from four up, that tell them apart well.
std::pair<std::string, std::string> ends_of(ValueRange range) {
    const double size = std::max(std::abs(range.low), std::abs(range.high)), span = range.high - range.low;
    const double needed = span > 0 ? std::log10(size / span) + 3 : 0, whole = size < 1e7 ? std::log10(size) + 1 : 0;
    const int digits = int(std::clamp(std::max(needed, whole), 4.0, 17.0));
    return {fmt::format("{:.{}g}", range.low, digits), fmt::format("{:.{}g}", range.high, digits)};
}

/// Returns as much of a text as fits, with dots for the rest.
std::string cut_to(std::string text, double width, double letter) {
    if (text_width(text, letter) <= width) return text;
    while (!text.empty() && (text_width(text + "..", letter) > width || (text.back() & 0x80) != 0)) text.pop_back();
    return text.empty() ? text : text + "..";
}

} // namespace

double letter_height(ImageSize size) {
    return std::min(size.width, size.height) < 160 ? 0 : std::max(9, std::min(size.width, 3 * size.height) / 80);
}

void draw_key(Image& image, const ColorKey& key, double left, double top, double width, double letter) {
    const ValueRange range = key.range.value_or(ValueRange{1, 1});
    const bool has_ramp = range.low < range.high;
    const auto [low, high] = ends_of(range);
    const std::string before = has_ramp ? low : "";
    std::string after = key.range ? high : "";
    if (!key.unit.empty()) after += fmt::format(" {}", key.unit);

    const double gap = 0.7 * letter;
    const auto room_for = [&](const std::string& text) { return text.empty() ? 0 : text_width(text, letter) + gap; };
    const double spare = width - room_for(before) - room_for(after);
    const std::string title = cut_to(key.title, spare - (has_ramp ? 5 : 2) * letter - 2 * gap, letter);
    const double title_room = title.empty() ? 0 : room_for(title) + (has_ramp ? gap : 0);
    const int bar = int(has_ramp ? std::clamp(spare - title_room - 2 * gap, letter, 16 * letter) : 2 * letter);

    left += (spare - title_room - bar) / 2;
    draw_text(image, title, left, top, letter, caption_ink);
    draw_text(image, before, left + title_room, top, letter, caption_ink);
    left += title_room + room_for(before);
    for (int x = 0; x < bar; ++x) {
        const double share = (x + 0.5) / bar;
        const Color color = key.color(has_ramp ? range.low * (1 - share) + range.high * share : range.low);
        for (int y = 0; y <= int(letter); ++y) image.blend(int(left) + x, int(top) + y, color, 1);
    }
    draw_text(image, after, left + bar + gap, top, letter, caption_ink);
}

void draw_label_key(Image& image, const std::map<double, Color>& colors, double left, double top, double width,
                    double letter) {
    const auto room_for = [&](double label) { return text_width(fmt::format("{}", label), letter) + 4 * letter; };
    double needed = 0;
    for (const auto& [label, color] : colors) needed += room_for(label);
    if (needed > width) return;
    left += (width - needed) / 2;
    const auto color_of_label = [&](double label) { return colors.at(label); };
    for (const auto& [label, color] : colors) {
        draw_key(image, {"", color_of_label, ValueRange{label, label}}, left, top, room_for(label), letter);
        left += room_for(label);
    }
}

double round_length(double most) {
    const double decade = std::pow(10.0, std::floor(std::log10(most)));
    return decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
}

void draw_scale_bar(Image& image, const ScaleBar& bar, double letter) {
    const double distance = round_length(bar.most_pixels / bar.pixels_per_unit);
    const double pixels = distance * bar.pixels_per_unit, gap = 0.7 * letter;
    const bool is_one = distance == 1 && bar.unit.ends_with('s');
    const std::string text = fmt::format("{:.7g} {}", distance, bar.unit.substr(0, bar.unit.size() - (is_one ? 1 : 0)));
    const double left = std::floor(std::min(bar.left, bar.room_right - pixels - gap - text_width(text, letter)));
    if (!(left >= bar.room_left && pixels >= 2)) return;
    for (int x = 0; x < pixels; ++x)
        for (int y = int(0.35 * letter); y <= int(0.65 * letter); ++y)
            image.blend(int(left) + x, int(bar.top) + y, caption_ink, std::min(pixels - x, 1.0));
    draw_text(image, text, left + pixels + gap, bar.top, letter, caption_ink);
}

} // namespace voxflow::plugins::preview
