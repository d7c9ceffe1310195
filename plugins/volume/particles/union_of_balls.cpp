#include "volume/particles/union_of_balls.hpp"

#include "volume/particles/ball_distances.hpp"
#include "volume/solids/redistancing/redistance.hpp"
#include "volume/solids/size_limits.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/volume/leaves.hpp>

#include <numbers>

namespace voxflow::plugins::volume {
namespace {

/// The surface may have this area, in faces of voxels. No mesh could number its vertices beyond that.
constexpr double greatest_area = 0x1p32;

constexpr int brick_side = 64;

/// Returns bounds that hold the balls and their band, after making sure that the work is within reach.
Box bounds_of_balls(const std::vector<Ball>& balls, double band) {
    if (balls.empty()) return {};
    Extent extent;
    double area = 0;
    for (const Ball& ball : balls) {
        extent.add({ball.centre - Vec3::all(ball.radius + band), ball.centre + Vec3::all(ball.radius + band)});
        area += 4 * std::numbers::pi * ball.radius * ball.radius;
    }
    const Vec3 first{std::ceil(extent.min.x), std::ceil(extent.min.y), std::ceil(extent.min.z)};
    const Vec3 last{std::floor(extent.max.x), std::floor(extent.max.y), std::floor(extent.max.z)};
    const Box bounds = with_remedy("remove stray points, or use a larger voxel_size",
                                   [&] { return checked_bounds(last - first + Vec3::all(1), first); });
    // Balls that overlap hide each other's surface, so the sum says too much where they crowd their bounds.
    area = std::min(area, double(bounds.count()) / (2 * band));
    if (area > greatest_area)
        throw Error(
            "the balls have a surface of about {:.2g} voxels, past the limit of {:.2g}; use a larger voxel_size", area,
            greatest_area);
    with_remedy("use a larger voxel_size", [&] { require_room_for_bricks(area / (brick_side * brick_side)); });
    return bounds;
}

/// Makes any box of the union. The band is in voxels.
struct BallUnion {
    BallTree tree;
    float band, voxel_size;

    double background() const { return double(band * voxel_size); }

    std::optional<double> uniform(const Box& box) const {
        if (!tree.has_near(box, double(band))) return background();
        return tree.buries(box, double(band)) ? std::optional(-background()) : std::nullopt;
    }

    SparseBlock leaves(const Box& box) const {
        const auto make = [&](const Box& part) {
            return ball_distances(tree.near(part.grown(ball_halo), double(band)), part, band, voxel_size);
        };
        return sparse_block_of(box, SampleType::float32,
                               {[&](const Box& part) { return uniform(part); }, make, Index3::all(ball_halo)});
    }
};

} // namespace

const Attribute* radii_of(const MeshData& mesh) {
    for (const std::string_view name : {"radius", "pscale"})
        if (const Attribute* found = mesh.attribute(name, Domain::vertex); found != nullptr && found->width == 1)
            return found;
    return nullptr;
}

std::vector<Ball> balls_of(const Mesh& points, const ParticleOptions& options) {
    const std::size_t count = points.counts().vertices;
    if (count > 0 && !options.radius && radii_of(points.layout()) == nullptr)
        throw Error(R"(the points have no attribute "radius" or "pscale"; give the parameter "radius")");
    require_memory(double(count * sizeof(Ball)), fmt::format("holding {} particles", count));
    std::vector<Ball> balls;
    balls.reserve(count);
    const auto take = [&](const MeshChunk& chunk) {
        const Attribute* radii = options.radius ? nullptr : radii_of(chunk.data());
        for (std::size_t vertex = chunk.begin.vertices; vertex < chunk.end.vertices; ++vertex) {
            const Vec3 point = chunk.data().points[vertex];
            const double radius = radii != nullptr ? radii->values[vertex] : options.radius.value_or(0);
            const VertexIndex number = chunk.global(VertexIndex(vertex));
            if (!is_finite(point)) throw Error("point {} is not at a finite place", number);
            if (!(radius >= 0) || std::isinf(radius))
                throw Error(R"(point {} has a radius of {}; mend the file, or give the parameter "radius")", number,
                            radius);
            if (radius > 0)
                balls.push_back(
                    {point / options.voxel_size - Vec3::all(0.5), radius * options.scale / options.voxel_size});
        }
    };
    in_order(
        points.chunk_count(), [&](std::size_t index) { return points.chunk(index); }, take);
    return balls;
}

bool falls_between_voxels(const Ball& ball) {
    if (ball.radius > 1) return false;
    const Vec3 nearest{std::round(ball.centre.x), std::round(ball.centre.y), std::round(ball.centre.z)};
    return length(ball.centre - nearest) >= ball.radius;
}

Volume union_of_balls(std::vector<Ball> balls, const ParticleOptions& options) {
    const double size = options.voxel_size, band = std::min(options.band_voxels, widest_ball_band);
    const Lattice lattice{bounds_of_balls(balls, band), Affine::scaled(Vec3::all(size), Vec3::all(size / 2))};
    const auto source =
        std::make_shared<const BallUnion>(BallUnion{BallTree(std::move(balls)), float(band), float(size)});
    const Volume sdf = Volume::leaf_recipe(
        lattice, Kind::sdf, SampleType::float32, [source](const Box& box) { return source->leaves(box); },
        {Index3::all(brick_side), source->background(), [source](const Box& box) { return source->uniform(box); },
         Index3::all(ball_halo)});
    return options.band_voxels > band ? redistanced(sdf, {0, options.band_voxels * size}) : sdf;
}

} // namespace voxflow::plugins::volume
