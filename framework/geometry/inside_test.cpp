#include "geometry/clear_space.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/inside_test.hpp>
#include <voxflow/geometry/topology.hpp>

#include <fmt/format.h>

namespace voxflow {
namespace {

constexpr int column_axis = 2;

/// Counts the sides that stay unmatched when vertices at the same position are taken as one.
std::size_t count_gaps(const MeshData& mesh) {
    const std::vector<VertexIndex> kept = weld_points(mesh.points, 0);
    MeshData welded{mesh.points, mesh.corners, mesh.face_starts, {}, {}};
    for (VertexIndex& corner : welded.corners) corner = kept[corner];
    return unmatched_sides(welded).size();
}

} // namespace

InsideTest::InsideTest(const MeshData& mesh) : triangles_(mesh) {
    // One task builds the grid while the other looks for gaps.
    parallel_for(2, [&](std::size_t task) {
        if (task == 0) {
            columns(column_axis);
            return;
        }
        closed_ = is_closed(mesh);
        gaps_ = closed_ ? 0 : count_gaps(mesh);
        if (watertight()) clear_space_ = std::make_shared<detail::ClearSpace>(triangles_);
    });
}

std::string InsideTest::warning() const {
    if (closed_) return {};
    if (watertight())
        return "the mesh is not closed, but has no gap either, so the inside test is still exact; `repair` would join "
               "its seams";
    return fmt::format(
        "the mesh is not closed ({} open or misdirected edges), so inside is judged by the generalised winding number",
        gaps_);
}

const ColumnGrid& InsideTest::columns(int axis) const {
    std::call_once(built_.at(std::size_t(axis)), [&] { columns_.at(std::size_t(axis)).emplace(triangles_, axis); });
    return *columns_[std::size_t(axis)];
}

const TriangleTree& InsideTest::tree() const {
    std::call_once(built_.back(), [&] { tree_.emplace(triangles_); });
    return *tree_;
}

bool InsideTest::contains(Vec3 point) const {
    if (!is_finite(point)) return false;
    const ColumnGrid& grid = *columns_[column_axis];
    if (watertight()) {
        const Extent& extent = triangles_.extent();
        if (lowest(point, extent.min) != extent.min || highest(point, extent.max) != extent.max) return false;
        return clear_space_->remembered(point, [&](Vec3 where) { return grid.winding_number(where).value_or(0) != 0; });
    }
    // The grid gives no winding number for a point on the surface, and such a point is not inside.
    if (!grid.winding_number(point)) return false;
    // Rough sums settle most points; those near ½ get finer ones.
    double number = 0;
    for (const auto& [accuracy, doubt] : {std::pair(2.5, 0.2), std::pair(10.0, 0.01), std::pair(60.0, 0.0)}) {
        number = std::abs(tree().winding_number(point, accuracy));
        if (std::abs(number - 0.5) > doubt) break;
    }
    return number > 0.5;
}

} // namespace voxflow
