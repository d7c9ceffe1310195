#include "geometry/sliver_tree.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/column_grid.hpp>

#include <numeric>
#include <utility>

namespace voxflow {
namespace {

using geometry::FlatTriangle;
using geometry::Sliver;

FlatTriangle flattened(const std::array<Vec3, 3>& corners, int axis) {
    return {seen_along(axis, corners[0]), seen_along(axis, corners[1]), seen_along(axis, corners[2])};
}

/// Returns the cell at a place that is measured in cells. The cell never falls as the place rises, so a point within a
/// box lands within the cells of that box, however the place was rounded.
int cell_at(double place, int cells) { return int(std::min(std::max(0.0, place), cells - 1.0)); }

/// Records on which side of each of a triangle's three sides a point lies.
struct SideSigns {
    std::array<int, 3> signs{};

    /// Fills in the signs, and returns whether the point is in the triangle or on its outline. It stops early for a
    /// point that is outside.
    bool touches(const FlatTriangle& flat, Vec2 point) {
        signs[0] = orientation(flat[0], flat[1], point);
        signs[1] = orientation(flat[1], flat[2], point);
        if (signs[0] * signs[1] < 0) return false;
        signs[2] = orientation(flat[2], flat[0], point);
        return signs[0] * signs[2] >= 0 && signs[1] * signs[2] >= 0;
    }

    /// Returns 1 if the triangle runs counter-clockwise, -1 if it runs clockwise, and 0 if it is seen edge on.
    int sense() const { return signs[0] != 0 ? signs[0] : signs[1] != 0 ? signs[1] : signs[2]; }

    /// Returns whether the point is inside the triangle once it has moved by an infinitely small step (ε, ε²).
    bool holds_moved_point(const FlatTriangle& flat) const {
        for (std::size_t side = 0; side < 3; ++side) {
            const Vec2 a = flat[side], b = flat[(side + 1) % 3];
            if (signs[side] != 0) continue;
            const bool moves_left = a.y != b.y ? a.y > b.y : b.x > a.x;
            if ((moves_left ? 1 : -1) != sense()) return false;
        }
        return sense() != 0;
    }
};

/// Returns whether a point in the plane of a triangle lies on that triangle, which may have no area.
bool lies_on(const std::array<Vec3, 3>& corners, Vec3 point) {
    const Vec3 low = lowest(corners[0], lowest(corners[1], corners[2]));
    const Vec3 high = highest(corners[0], highest(corners[1], corners[2]));
    if (lowest(low, point) != low || highest(high, point) != high) return false;
    for (int axis = 0; axis < 3; ++axis)
        if (!SideSigns().touches(flattened(corners, axis), seen_along(axis, point))) return false;
    return true;
}

/// Returns the coordinate along the axis at which a line meets a triangle. It is interpolated between the corners, each
/// weighted by the area that lies opposite it.
double height_at(const std::array<Vec3, 3>& corners, const FlatTriangle& flat, int axis, Vec2 line) {
    const auto area = [&](Vec2 a, Vec2 b) {
        return std::abs((a.x - line.x) * (b.y - line.y) - (a.y - line.y) * (b.x - line.x));
    };
    const double second = area(flat[2], flat[0]), third = area(flat[0], flat[1]);
    const double sum = area(flat[1], flat[2]) + second + third, base = corners[0][axis];
    return base + (sum > 0 ? (second * (corners[1][axis] - base) + third * (corners[2][axis] - base)) / sum : 0);
}

} // namespace

/// Builds the levels of a grid: one over all triangles, and then a finer one in each cell that lists too many.
class ColumnGrid::Builder {
public:
    explicit Builder(ColumnGrid& grid) : grid_(grid), budget_(64.0 * double(grid.triangles_.size()) + 4096) {}

    /// Adds a level for these triangles within a rectangle, and returns its number. Returns 0 and adds nothing if a
    /// finer level would not thin the triangles out, or would exceed the budget.
    std::uint32_t add_level(std::vector<std::uint32_t> triangles, Vec2 low, Vec2 high, int depth) {
        check_cancelled();
        shrink_to(triangles, low, high);
        const auto count = double(triangles.size());
        const double modest_load = 16 * count + 256;
        double cells = 2 * count;
        Level level = level_of(low, high, cells);
        double load = load_of(level, triangles);
        // Large triangles would fill a fine grid with entries. The thin ones among them go to a tree, and for the rest
        // the level is coarsened until its load is modest.
        std::vector<Sliver> slivers;
        if (load > modest_load) {
            slivers = take_slivers(level, triangles);
            load = load_of(level, triangles);
        }
        while (load > modest_load && cells >= 4) {
            cells /= 4;
            level = level_of(low, high, cells);
            load = load_of(level, triangles);
        }
        load += double(slivers.size());
        if (depth > 0 && (load > budget_ || load > 0.5 * count * level.columns * level.rows)) return 0;
        budget_ -= load;
        const auto number = std::uint32_t(grid_.levels_.size());
        grid_.cells_.push_back({grid_.entries_.size(), std::uint32_t(slivers.size())});
        if (!slivers.empty()) geometry::append_sliver_tree(slivers, grid_.entries_);
        level.first_cell = grid_.cells_.size();
        grid_.levels_.push_back(level);
        fill(level, triangles);
        if (depth < max_depth) refine(level, depth);
        return number;
    }

private:
    static constexpr int max_depth = 4;
    static constexpr std::uint32_t most_in_cell = 48;

    FlatTriangle flat_triangle(std::uint32_t triangle) const {
        return flattened(grid_.triangles_[triangle], grid_.axis_);
    }

    /// Shrinks the rectangle from `low` to `high` to the bounding box of the triangles.
    void shrink_to(const std::vector<std::uint32_t>& triangles, Vec2& low, Vec2& high) const {
        Extent box;
        for (const std::uint32_t triangle : triangles)
            for (const Vec2 point : flat_triangle(triangle)) box.add(Vec3{point.x, point.y, 0});
        low = {std::max(low.x, box.min.x), std::max(low.y, box.min.y)};
        high = {std::min(high.x, box.max.x), std::min(high.y, box.max.y)};
    }

    /// Returns a level that covers a rectangle with about this many cells, which are as square as they can be.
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

    /// Returns a triangle in the coordinates of a level, in which a cell is one unit wide and high.
    FlatTriangle placed(const Level& level, std::uint32_t triangle) const {
        FlatTriangle flat = flat_triangle(triangle);
        for (Vec2& point : flat)
            point = {(point.x - level.low.x) * level.scale.x, (point.y - level.low.y) * level.scale.y};
        return flat;
    }

    /// Takes the thin triangles that are several of a level's cells long out of a list, and returns them.
    std::vector<Sliver> take_slivers(const Level& level, std::vector<std::uint32_t>& triangles) const {
        std::vector<Sliver> slivers;
        std::erase_if(triangles, [&](std::uint32_t triangle) {
            const Sliver sliver(flat_triangle(triangle), triangle);
            const Vec2 from = sliver.corners[0], to = sliver.corners[1];
            const double cells = std::abs(to.x - from.x) * level.scale.x + std::abs(to.y - from.y) * level.scale.y;
            if (cells < 4 || !sliver.is_thin()) return false;
            slivers.push_back(sliver);
            return true;
        });
        return slivers;
    }

    /// Estimates how many entries the level would have, from a sample of the triangles.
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
        const FlatTriangle flat = placed(level, triangle);
        const auto [left, right] = std::minmax({flat[0].x, flat[1].x, flat[2].x});
        const auto [bottom, top] = std::minmax({flat[0].y, flat[1].y, flat[2].y});
        const int first = cell_at(left, level.columns), last = cell_at(right, level.columns);
        const int first_row = cell_at(bottom, level.rows), last_row = cell_at(top, level.rows);
        // The slack is far above the rounding error of `placed`.
        const double slack = 1e-6 + 1e-14 * std::max({-left, right, -bottom, top});
        for (int row = first_row; row <= last_row; ++row) {
            int begin = first, end = last;
            if (last - first > 1 && last_row - first_row > 1) {
                const auto [from, to] = reach_between(flat, row == first_row ? bottom : row - slack,
                                                      row == last_row ? top : row + 1 + slack);
                begin = std::max(first, cell_at(from - slack, level.columns));
                end = std::min(last, cell_at(to + slack, level.columns));
            }
            const std::size_t start = std::size_t(row) * std::size_t(level.columns);
            if (begin <= end) visit(start + std::size_t(begin), start + std::size_t(end) + 1);
        }
    }

    /// Returns the least and the greatest x that a triangle reaches between two values of y.
    static std::pair<double, double> reach_between(const FlatTriangle& flat, double bottom, double top) {
        double left = std::numeric_limits<double>::infinity(), right = -left;
        for (std::size_t side = 0; side < 3; ++side) {
            const Vec2 a = flat[side], b = flat[(side + 1) % 3];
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

    /// Lists the triangles of each cell. The first pass counts them, and the second writes them to their places.
    void fill(const Level& level, const std::vector<std::uint32_t>& triangles) {
        grid_.cells_.resize(level.first_cell + std::size_t(level.columns) * std::size_t(level.rows));
        const auto cells = std::span(grid_.cells_).subspan(level.first_cell);
        for (const std::uint32_t triangle : triangles)
            for_each_span(level, triangle, [&](std::size_t begin, std::size_t end) {
                for (; begin < end; ++begin) ++cells[begin].count;
            });
        std::size_t next = grid_.entries_.size();
        for (Cell& cell : cells) {
            cell.begin = next;
            next += cell.count;
            cell.count = 0;
        }
        grid_.entries_.resize(next);
        for (const std::uint32_t triangle : triangles)
            for_each_span(level, triangle, [&](std::size_t begin, std::size_t end) {
                for (; begin < end; ++begin) grid_.entries_[cells[begin].begin + cells[begin].count++] = triangle;
            });
    }

    /// Gives each crowded cell of a level a finer level of its own.
    void refine(const Level& level, int depth) {
        const auto edge = [](double low, double scale, int cell, double beyond) {
            return scale > 0 ? low + cell / scale : beyond;
        };
        constexpr double far = std::numeric_limits<double>::infinity();
        std::size_t index = level.first_cell;
        for (int row = 0; row < level.rows; ++row)
            for (int column = 0; column < level.columns; ++column, ++index) {
                const Cell cell = grid_.cells_[index];
                if (cell.count <= most_in_cell) continue;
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
    /// The finer levels may take this many more entries.
    double budget_;
};

ColumnGrid::ColumnGrid(const Triangles& triangles, int axis) : triangles_(triangles), axis_(axis) {
    std::vector<std::uint32_t> all(triangles.size());
    std::iota(all.begin(), all.end(), 0U);
    const Extent& extent = triangles.extent();
    Builder(*this).add_level(std::move(all), seen_along(axis, extent.min), seen_along(axis, extent.max), 0);
}

template <class Visit>
void ColumnGrid::for_each_list(Vec2 point, Visit&& visit) const {
    for (const Level* level = levels_.data();;) {
        if (const Cell& slivers = cells_[level->first_cell - 1]; slivers.count > 0)
            geometry::for_each_leaf_at(entries_.data() + slivers.begin, point, visit);
        const auto column = std::size_t(cell_at((point.x - level->low.x) * level->scale.x, level->columns));
        const auto row = std::size_t(cell_at((point.y - level->low.y) * level->scale.y, level->rows));
        const Cell& cell = cells_[level->first_cell + row * std::size_t(level->columns) + column];
        if (cell.finer == 0) {
            visit(std::span(entries_.data() + cell.begin, cell.count));
            return;
        }
        level = &levels_[cell.finer];
    }
}

std::optional<int> ColumnGrid::winding_number(Vec3 point) const {
    const Vec2 seen = seen_along(axis_, point);
    int winding = 0;
    bool on_surface = false;
    for_each_list(seen, [&](std::span<const std::uint32_t> list) {
        for (const std::uint32_t triangle : list) {
            const auto corners = triangles_[triangle];
            if (std::max({corners[0][axis_], corners[1][axis_], corners[2][axis_]}) < point[axis_]) continue;
            const FlatTriangle flat = flattened(corners, axis_);
            SideSigns sides;
            if (!sides.touches(flat, seen)) continue;
            const int side = orientation(corners[0], corners[1], corners[2], point);
            if (side == 0 && lies_on(corners, point)) on_surface = true;
            if (side == -sides.sense() && sides.holds_moved_point(flat)) winding += sides.sense();
        }
    });
    return on_surface ? std::nullopt : std::optional(winding);
}

void ColumnGrid::crossings(Vec3 point, std::vector<Crossing>& found) const {
    const Vec2 seen = seen_along(axis_, point);
    found.clear();
    for_each_list(seen, [&](std::span<const std::uint32_t> list) {
        for (const std::uint32_t triangle : list) {
            const auto corners = triangles_[triangle];
            const FlatTriangle flat = flattened(corners, axis_);
            SideSigns sides;
            if (sides.touches(flat, seen) && sides.holds_moved_point(flat))
                found.push_back({height_at(corners, flat, axis_, seen), -sides.sense(), triangle});
        }
    });
    std::ranges::sort(found, {}, [](const Crossing& one) { return std::pair(one.height, one.triangle); });
}

} // namespace voxflow
