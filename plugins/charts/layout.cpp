#include "charts/layout.hpp"

#include "charts/series_shapes.hpp"

#include <voxflow/table/column_units.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace voxflow::plugins::charts {
namespace {

using Anchor = Text::Anchor;

constexpr double title_size = 15, name_size = 13.5, label_size = 12;
constexpr double margin = 10, tick_length = 5, legend_line = 18;
constexpr Color ink = 0x1a1a1a, grid_color = 0xe4e4e4, mark_color = 0xb3261e;

std::string axis_name(const AxisOptions& axis, const std::vector<std::string>& columns, LengthUnit unit) {
    // Several columns have a unit only if it is the same for all.
    const int power = length_power_of(columns.front());
    const bool agree = std::ranges::all_of(columns, [&](const auto& name) { return length_power_of(name) == power; });
    const std::string symbol = axis.unit.value_or(agree ? symbol_of(unit, power) : "");
    std::string name = axis.label.value_or(fmt::format("{}", fmt::join(columns, ", ")));
    return symbol.empty() ? name : fmt::format("{} ({})", name, symbol);
}

class Layout {
public:
    Layout(const ChartData& data, const PlotOptions& options, const Font& font)
        : data_(data), options_(options),
          font_(font), x_{options.x_axis.is_logarithmic}, y_{options.y_axis.is_logarithmic}, drawing_{options.width,
                                                                                                      options.height} {}

    Drawing drawn(const AxisNames& names) && {
        frame_.top = margin + label_size / 2;
        frame_.bottom = options_.height - margin - name_size - label_size - tick_length - 12;
        if (!options_.title.empty()) draw_title();
        if (data_.series.size() > 1) draw_legend();
        if (!options_.marks.empty()) frame_.top += label_size;
        find_spans();
        fit_y_axis();
        fit_x_axis();
        draw_grid();
        draw_series(data_, options_, frame_, drawing_);
        draw_axes();
        draw_names(names);
        draw_marks();
        return std::move(drawing_);
    }

private:
    bool has_bars() const { return options_.style == Style::bars || options_.style == Style::histogram; }
    Point middle() const { return {(frame_.left + frame_.right) / 2, (frame_.top + frame_.bottom) / 2}; }
    void add(Text text) { drawing_.shapes.emplace_back(std::move(text)); }

    void draw_title() {
        const double room = options_.width - 2 * margin;
        const double size = std::clamp(room / font_.width_of(options_.title, 1), label_size, title_size);
        add({{font_.shortened(options_.title, size, room + 1)},
             {options_.width / 2, margin + title_size},
             size,
             Anchor::middle});
        frame_.top += title_size + 10;
    }

    /// Puts the legend above the frame, where it hides nothing. Its entries wrap like words.
    void draw_legend() {
        constexpr double sample = 16, start = 50;
        const double room = options_.width - margin - start;
        double left = start;
        for (std::size_t index = 0; index < data_.series.size(); ++index) {
            // A chart must keep most of its height, so it limits the lines of the legend and with them each entry.
            const double lines = std::max(1.0, std::floor(options_.height / 5 / legend_line));
            const double share = room / std::ceil(double(data_.series.size()) / lines);
            const std::string name = font_.shortened(data_.series[index].name, label_size, share - sample - 20);
            const double width = sample + 5 + font_.width_of(name, label_size);
            if (left > start && left + width > start + room) {
                left = start;
                frame_.top += legend_line;
            }
            draw_sample({left, frame_.top}, sample, color_of_series(index));
            add({{name}, {left + sample + 5, frame_.top + label_size / 3}, label_size});
            left += width + 14;
        }
        frame_.top += legend_line;
    }

    void draw_sample(Point start, double length, Color color) {
        const auto [x, y] = start;
        if (has_bars()) drawing_.shapes.emplace_back(Rectangles{{{{x + 3, y - 5}, {x + length, y + 5}}}, color});
        else if (options_.style == Style::points) drawing_.shapes.emplace_back(Dots{{{x + length - 4, y}}, 3.5, color});
        else drawing_.shapes.emplace_back(Lines{{{start, {x + length, y}}}, 2, color});
    }

    void find_spans() {
        for (const Series& series : data_.series)
            for (const Point& point : series.points) {
                frame_.x.add(point.x);
                frame_.y.add(point.y);
            }
        is_empty_ = frame_.y.empty();
        if (!data_.categories.empty()) frame_.x = {-0.5, double(data_.categories.size()) - 0.5};
        if (has_bars() && !is_empty_) {
            const double half = data_.categories.empty() ? room_for_bars(data_) / 2 : 0;
            frame_.x = {frame_.x.low - half, frame_.x.high + half};
            // Bars stand on 0, or on a logarithmic axis on a value of which the lowest is twice as high.
            frame_.y.add(y_.is_logarithmic ? frame_.y.low - 0.3 : 0);
        }
        for (const auto& [name, value] : options_.marks)
            if (x_.shows(value)) frame_.x.add(x_.position_of(value));
        frame_.x = with_length(frame_.x);
        frame_.y = with_length(frame_.y);
        if (options_.style != Style::points) return;
        // No dot is to sit on an axis.
        for (Span* span : {&frame_.x, &frame_.y}) {
            const double gap = (span->high - span->low) / 60;
            *span = {span->low - gap, span->high + gap};
        }
    }

    double widest_label(const std::vector<Tick>& ticks) const {
        double widest = 0;
        for (const Tick& tick : ticks) widest = std::max(widest, font_.width_of(tick.label, label_size));
        return widest;
    }

    void fit_y_axis() {
        const int most_labels = std::max(3, int((frame_.bottom - frame_.top) / 40) + 1);
        frame_.y = rounded_outwards(frame_.y, y_, most_labels);
        if (!is_empty_) y_ticks_ = ticks_in(frame_.y, y_, most_labels, data_.y_is_whole);
        frame_.left = std::min(margin + name_size + 8 + widest_label(y_ticks_) + tick_length + 4, options_.width / 2);
    }

    /// Takes as many labels as fit side by side.
    void fit_x_axis() {
        frame_.right = options_.width - margin - 6;
        if (!data_.categories.empty()) return fit_categories();
        const Span needed = frame_.x;
        for (int most = int((frame_.right - frame_.left) / 52) + 1; !is_empty_; --most) {
            frame_.x = has_bars() ? needed : rounded_outwards(needed, x_, most);
            x_ticks_ = ticks_in(frame_.x, x_, most, data_.x_is_whole);
            const double widest = widest_label(x_ticks_);
            frame_.right = options_.width - margin - std::clamp(widest / 2 - 4, 6.0, options_.width / 5);
            if (most <= 3 || least_label_distance() >= widest + 12) return;
        }
    }

    double least_label_distance() const {
        double least = options_.width, before = -options_.width;
        for (const Tick& tick : x_ticks_)
            if (const double x = frame_.across(tick.position); !tick.label.text.empty())
                least = std::min(least, x - std::exchange(before, x));
        return least;
    }

    /// Names each category if there is room for a few letters, and otherwise every so many.
    void fit_categories() {
        const double room = (frame_.right - frame_.left) / (frame_.x.high - frame_.x.low);
        double widest = 0;
        for (const std::string& name : data_.categories) widest = std::max(widest, font_.width_of(name, label_size));
        const double stride = std::ceil(std::min(widest + 8, 50.0) / room);
        for (std::size_t row = 0; row < data_.categories.size(); row += std::size_t(stride))
            x_ticks_.push_back({double(row), {font_.shortened(data_.categories[row], label_size, stride * room - 6)}});
    }

    void draw_grid() {
        Lines grid{{}, 1, grid_color};
        for (const Tick& tick : y_ticks_)
            if (const double y = frame_.down(tick.position); !tick.label.text.empty())
                grid.lines.push_back({{frame_.left, y}, {frame_.right, y}});
        drawing_.shapes.emplace_back(std::move(grid));
    }

    void draw_axes() {
        const double left = frame_.left, bottom = frame_.bottom;
        Lines lines{{{{left, frame_.top}, {left, bottom}, {frame_.right, bottom}}}, 1, ink};
        const auto length_of = [](const Tick& tick) { return tick.label.text.empty() ? tick_length / 2 : tick_length; };
        for (const Tick& tick : x_ticks_) {
            const double x = frame_.across(tick.position);
            lines.lines.push_back({{x, bottom}, {x, bottom + length_of(tick)}});
            add({tick.label, {x, bottom + tick_length + 3 + label_size}, label_size, Anchor::middle});
        }
        for (const Tick& tick : y_ticks_) {
            const double y = frame_.down(tick.position);
            lines.lines.push_back({{left - length_of(tick), y}, {left, y}});
            add({tick.label, {left - tick_length - 4, y + label_size / 3}, label_size, Anchor::end});
        }
        drawing_.shapes.emplace_back(std::move(lines));
        if (is_empty_) add({{"no rows to show"}, middle(), name_size, Anchor::middle, false, 0x666666});
    }

    void draw_names(const AxisNames& names) {
        const double across = 2 * (options_.width - middle().x - 2), up = 2 * (options_.height - middle().y - 2);
        add({{font_.shortened(names.x, name_size, across)},
             {middle().x, options_.height - margin - 3},
             name_size,
             Anchor::middle});
        add({{font_.shortened(names.y, name_size, std::min(up, 2 * middle().y - 4))},
             {margin + name_size - 2, middle().y},
             name_size,
             Anchor::middle,
             true});
    }

    /// Writes each name above the frame. One that would run into an earlier one there goes down by whole lines.
    void draw_marks() {
        std::vector<std::vector<Span>> lines(options_.marks.size());
        for (const auto& [name, value] : options_.marks) {
            if (!x_.shows(value)) continue;
            const double x = frame_.across(x_.position_of(value));
            drawing_.shapes.emplace_back(Lines{{{{x, frame_.top}, {x, frame_.bottom}}}, 1.25, mark_color});
            const std::string text = font_.shortened(name, label_size, options_.width / 3);
            const double half = font_.width_of(text, label_size) / 2;
            const auto fitted = [&](double at) {
                return std::clamp(at, margin + half, options_.width - margin - half);
            };
            // Within the frame a name stands beside its line, on the side that has more room.
            const double beside = x < middle().x ? x + half + 4 : x - half - 4;
            for (std::size_t line = 0; line < lines.size(); ++line) {
                const Point place{fitted(line == 0 ? x : beside), frame_.top - 5 + double(line) * legend_line};
                const Span room{place.x - half - 2, place.x + half + 2};
                const auto meets = [&](Span other) { return other.low < room.high && room.low < other.high; };
                if (std::ranges::any_of(lines[line], meets)) continue;
                lines[line].push_back(room);
                add({{text}, place, label_size, Anchor::middle, false, mark_color});
                break;
            }
        }
    }

    const ChartData& data_;
    const PlotOptions& options_;
    const Font& font_;
    Scale x_, y_;
    Drawing drawing_;
    Frame frame_;
    std::vector<Tick> x_ticks_, y_ticks_;
    bool is_empty_ = false;
};

} // namespace

AxisNames axis_names(const PlotOptions& options, LengthUnit unit) {
    return {axis_name(options.x_axis, {options.x}, unit),
            axis_name(options.y_axis, options.y.empty() ? std::vector<std::string>{"count"} : options.y, unit)};
}

Drawing chart_drawing(const ChartData& data, const PlotOptions& options, const AxisNames& names, const Font& font) {
    return Layout(data, options, font).drawn(names);
}

} // namespace voxflow::plugins::charts
