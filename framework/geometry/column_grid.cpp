#include <voxflow/core/work.hpp>
#include <voxflow/geometry/column_grid.hpp>

#include <numeric>
#include <utility>

namespace voxflow {
namespace {

using Flat = std::array<Vec2, 3>;

Flat flat(const std::array<Vec3, 3>& corners, int axis) {
    return {seen_along(axis, corners[0]), seen_along(axis, corners[1]), seen_along(axis, corners[2])};
}

/// Rises with `place`, however that is rounded, so a point within a box gets a cell within the box's cells.
int cell_at(double place, int cells) { return int(std::min(std::max(0.0, place), cells - 1.0)); }

/// On which side of each of a triangle's sides a point lies.
struct Sides {
    std::array<int, 3> signs{};

    /// Stops early for a point that is outside.
    bool touch(const Flat& t, Vec2 point) {
        signs[0] = orientation(t[0], t[1], point);
        signs[1] = orientation(t[1], t[2], point);
        if (signs[0] * signs[1] < 0) return false;
        signs[2] = orientation(t[2], t[0], point);
        return signs[0] * signs[2] >= 0 && signs[1] * signs[2] >= 0;
    }

    /// 1 if the triangle runs counter-clockwise, -1 if clockwise, 0 if it is seen edge on.
    int sense() const { return signs[0] != 0 ? signs[0] : signs[1] != 0 ? signs[1] : signs[2]; }

    /// Whether the point is inside once it has moved by (ε, ε²).
    bool hold_moved(const Flat& t) const {
        for (std::size_t side = 0; side < 3; ++side) {
            const Vec2 a = t[side], b = t[(side + 1) % 3];
            if (signs[side] == 0 && ((a.y != b.y ? a.y > b.y : b.x > a.x) ? 1 : -1) != sense()) return false;
        }
        return sense() != 0;
    }
};

/// For a point in the plane of a triangle, which may have no area.
bool lies_on(const std::array<Vec3, 3>& t, Vec3 point) {
    const Vec3 low = lowest(t[0], lowest(t[1], t[2])), high = highest(t[0], highest(t[1], t[2]));
    if (lowest(low, point) != low || highest(high, point) != high) return false;
    for (int axis = 0; axis < 3; ++axis)
        if (!Sides().touch(flat(t, axis), seen_along(axis, point))) return false;
    return true;
}

} // namespace

class ColumnGrid::Builder {
public:
    explicit Builder(ColumnGrid& grid) : grid_(grid), budget_(64.0 * double(grid.triangles_.size()) + 4096) {}

    /// Adds a level for these triangles within a rectangle, and returns its number; 0 if it would not thin them out.
    std::uint32_t add_level(const std::vector<std::uint32_t>& triangles, Vec2 low, Vec2 high, int depth) {
        check_cancelled();
        shrink_to(triangles, low, high);
        const auto count = double(triangles.size());
        Level level;
        double load = 0;
        for (double cells = 2 * count;; cells /= 4) { // long, thin triangles would fill a fine grid
            level = level_of(low, high, cells);
            load = load_of(level, triangles);
            if (load <= 16 * count + 256 || cells < 4) break;
        }
        if (depth > 0 && (load > budget_ || load > 0.5 * count * level.columns * level.rows)) return 0;
        budget_ -= load;
        const auto number = std::uint32_t(grid_.levels_.size());
        level.first_cell = grid_.cells_.size();
        grid_.levels_.push_back(level);
        fill(level, triangles);
        if (depth < max_depth) refine(level, depth);
        return number;
    }

private:
    static constexpr int max_depth = 4;
    static constexpr std::uint32_t crowd = 48;

    Flat flat_of(std::uint32_t triangle) const { return flat(grid_.triangles_[triangle], grid_.axis_); }

    void shrink_to(const std::vector<std::uint32_t>& triangles, Vec2& low, Vec2& high) const {
        Extent box;
        for (const std::uint32_t triangle : triangles)
            for (const Vec2 point : flat_of(triangle)) box.add(Vec3{point.x, point.y, 0});
        low = {std::max(low.x, box.min.x), std::max(low.y, box.min.y)};
        high = {std::min(high.x, box.max.x), std::min(high.y, box.max.y)};
    }

    static Level level_of(Vec2 low, Vec2 high, double cells) {
        const double width = high.x - low.x, height = high.y - low.y;
        const auto usable = [](double size) { return size > 1e-100; };
        const double columns = !usable(width) ? 1 : !usable(height) ? cells : std::sqrt(cells * width / height);
        Level level{low, {}};
        level.columns = int(std::max(1.0, std::min({columns, cells, 0x1p20})));
        level.rows = usable(height) ? int(std::max(1.0, std::min(cells / level.columns, 0x1p20))) : 1;
        level.scale = {usable(width) ? level.columns / width : 0, usable(height) ? level.rows / height : 0};
        return level;
    }

    Flat placed(const Level& level, std::uint32_t triangle) const {
        Flat t = flat_of(triangle);
        for (Vec2& point : t)
            point = {(point.x - level.low.x) * level.scale.x, (point.y - level.low.y) * level.scale.y};
        return t;
    }

    /// About how many entries the level would have.
    double load_of(const Level& level, const std::vector<std::uint32_t>& triangles) const {
        const std::size_t step = 1 + triangles.size() / 4096;
        double load = 0;
        for (std::size_t index = 0; index < triangles.size(); index += step)
            for_each_span(level, triangles[index],
                          [&](std::size_t begin, std::size_t end) { load += double((end - begin) * step); });
        return load;
    }

    /// Calls `visit(begin, end)` for the cells of each row that the triangle may touch, counted within the level.
    template <class Visit>
    void for_each_span(const Level& level, std::uint32_t triangle, Visit&& visit) const {
        const Flat t = placed(level, triangle);
        const auto [left, right] = std::minmax({t[0].x, t[1].x, t[2].x});
        const auto [bottom, top] = std::minmax({t[0].y, t[1].y, t[2].y});
        const int first = cell_at(left, level.columns), last = cell_at(right, level.columns);
        const int first_row = cell_at(bottom, level.rows), last_row = cell_at(top, level.rows);
        const double margin =
            1e-6 + 1e-14 * std::max({-left, right, -bottom, top}); // far above the rounding of `placed`
        for (int row = first_row; row <= last_row; ++row) {
            int begin = first, end = last;
            if (last - first > 1 && last_row - first_row > 1) {
                const auto [from, to] = reach_between(t, row == first_row ? bottom : row - margin,
                                                      row == last_row ? top : row + 1 + margin);
                begin = std::max(first, cell_at(from - margin, level.columns));
                end = std::min(last, cell_at(to + margin, level.columns));
            }
            const std::size_t start = std::size_t(row) * std::size_t(level.columns);
            if (begin <= end) visit(start + std::size_t(begin), start + std::size_t(end) + 1);
        }
    }

    /// The least and greatest x of a triangle between two heights.
    static std::pair<double, double> reach_between(const Flat& t, double bottom, double top) {
        double left = std::numeric_limits<double>::infinity(), right = -left;
        for (std::size_t side = 0; side < 3; ++side) {
            const Vec2 a = t[side], b = t[(side + 1) % 3];
            if (std::max(a.y, b.y) < bottom || std::min(a.y, b.y) > top) continue;
            for (const Vec2 end : {a, b}) {
                const double y = std::clamp(end.y, bottom, top),
                             x = y == end.y ? end.x : a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y));
                left = std::min(left, x);
                right = std::max(right, x);
            }
        }
        return {left, right};
    }

    void fill(const Level& level, const std::vector<std::uint32_t>& triangles) {
        grid_.cells_.resize(level.first_cell + std::size_t(level.columns) * std::size_t(level.rows));
        const auto cells = std::span(grid_.cells_).subspan(level.first_cell);
        for (const std::uint32_t triangle : triangles)
            for_each_span(level, triangle, [&](std::size_t begin, std::size_t end) {
                for (; begin < end; ++begin) ++cells[begin].count;
            });
        std::size_t next = grid_.entries_.size();
        for (Cell& cell : cells) cell.begin = std::exchange(next, next + std::exchange(cell.count, 0));
        grid_.entries_.resize(next);
        for (const std::uint32_t triangle : triangles)
            for_each_span(level, triangle, [&](std::size_t begin, std::size_t end) {
                for (; begin < end; ++begin) grid_.entries_[cells[begin].begin + cells[begin].count++] = triangle;
            });
    }

    void refine(const Level& level, int depth) {
        const auto edge = [](double low, double scale, int cell, double beyond) {
            return scale > 0 ? low + cell / scale : beyond;
        };
        constexpr double far = std::numeric_limits<double>::infinity();
        std::size_t index = level.first_cell;
        for (int row = 0; row < level.rows; ++row)
            for (int column = 0; column < level.columns; ++column, ++index) {
                const Cell cell = grid_.cells_[index];
                if (cell.count <= crowd) continue;
                const std::uint32_t* first = grid_.entries_.data() + cell.begin;
                const std::uint32_t finer = add_level(
                    {first, first + cell.count},
                    {edge(level.low.x, level.scale.x, column, -far), edge(level.low.y, level.scale.y, row, -far)},
                    {edge(level.low.x, level.scale.x, column + 1, far), edge(level.low.y, level.scale.y, row + 1, far)},
                    depth + 1);
                grid_.cells_[index].finer = finer;
            }
    }

    ColumnGrid& grid_;
    double budget_; ///< entries left for finer levels
};

ColumnGrid::ColumnGrid(const Triangles& triangles, int axis) : triangles_(triangles), axis_(axis) {
    std::vector<std::uint32_t> all(triangles.size());
    std::iota(all.begin(), all.end(), 0U);
    Builder(*this).add_level(all, seen_along(axis, triangles.extent().min), seen_along(axis, triangles.extent().max),
                             0);
}

std::span<const std::uint32_t> ColumnGrid::candidates(Vec2 point) const {
    for (const Level* level = levels_.data();;) {
        const auto column = std::size_t(cell_at((point.x - level->low.x) * level->scale.x, level->columns));
        const auto row = std::size_t(cell_at((point.y - level->low.y) * level->scale.y, level->rows));
        const Cell& cell = cells_[level->first_cell + row * std::size_t(level->columns) + column];
        if (cell.finer == 0) return {entries_.data() + cell.begin, cell.count};
        level = &levels_[cell.finer];
    }
}

std::optional<int> ColumnGrid::winding_number(Vec3 point) const {
    const Vec2 seen = seen_along(axis_, point);
    int winding = 0;
    for (const std::uint32_t triangle : candidates(seen)) {
        const auto corners = triangles_[triangle];
        if (std::max({corners[0][axis_], corners[1][axis_], corners[2][axis_]}) < point[axis_]) continue;
        const Flat t = flat(corners, axis_);
        Sides sides;
        if (!sides.touch(t, seen)) continue;
        const int side = orientation(corners[0], corners[1], corners[2], point);
        if (side == 0 && lies_on(corners, point)) return std::nullopt;
        if (side == -sides.sense() && sides.hold_moved(t)) winding += sides.sense();
    }
    return winding;
}

void ColumnGrid::crossings(Vec3 point, std::vector<Crossing>& found) const {
    const Vec2 seen = seen_along(axis_, point);
    found.clear();
    for (const std::uint32_t triangle : candidates(seen)) {
        const auto corners = triangles_[triangle];
        const Flat t = flat(corners, axis_);
        Sides sides;
        if (!sides.touch(t, seen) || !sides.hold_moved(t)) continue;
        const auto area = [&](Vec2 a, Vec2 b) {
            return std::abs((a.x - seen.x) * (b.y - seen.y) - (a.y - seen.y) * (b.x - seen.x));
        };
        const double second = area(t[2], t[0]), third = area(t[0], t[1]), sum = area(t[1], t[2]) + second + third,
                     base = corners[0][axis_];
        const double rise =
            sum > 0 ? (second * (corners[1][axis_] - base) + third * (corners[2][axis_] - base)) / sum : 0;
        found.push_back({base + rise, -sides.sense(), triangle});
    }
    std::ranges::sort(found, {}, [](const Crossing& one) { return std::pair(one.height, one.triangle); });
}

} // namespace voxflow
