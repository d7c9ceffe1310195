#include "support/support.hpp"

#include <voxflow/geometry/triangulation.hpp>

#include <map>
#include <numbers>

namespace voxflow::test {
namespace {

struct Shape {
    std::vector<Vec2> points;
    std::vector<std::size_t> starts{0};

    /// Checks that the triangles' sides add up to the rings. Returns their area, and how many are flat or flipped.
    std::tuple<double, int, int> triangulated() const {
        std::map<std::pair<std::size_t, std::size_t>, int> sides;
        const auto add = [&](std::size_t a, std::size_t b, int weight) {
            sides[std::minmax(a, b)] += a < b ? weight : a > b ? -weight : 0;
        };
        for (std::size_t ring = 1; ring < starts.size(); ++ring)
            for (std::size_t point = starts[ring - 1]; point < starts[ring]; ++point)
                add(point, point + 1 < starts[ring] ? point + 1 : starts[ring - 1], -1);
        double area = 0;
        int flat = 0, flipped = 0;
        for (const auto& triangle : triangulate_rings(points, starts)) {
            for (std::size_t corner = 0; corner < 3; ++corner) add(triangle[corner], triangle[(corner + 1) % 3], 1);
            const Vec2 a = points[triangle[0]], b = points[triangle[1]], c = points[triangle[2]];
            area += ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
            flat += orientation(a, b, c) == 0 ? 1 : 0;
            flipped += orientation(a, b, c) < 0 ? 1 : 0;
        }
        CHECK(std::ranges::all_of(sides, [](const auto& side) { return side.second == 0; }));
        return {area, flat, flipped};
    }
};

TEST_CASE("the outlines of random pixels, with holes, islands and touching corners") {
    Random random(2);
    for (int round = 0; round < 300; ++round) {
        const Box box = Box::of_size({between(random, 1, 14), between(random, 1, 14), 1});
        const Block pixels =
            block_of(box, SampleType::bit, [&](Index3) { return random.uniform() < 0.65; }).reframed(box.grown(1));
        std::multimap<Vec2, Vec2> sides;
        double count = 0;
        const auto corner = [&](Index3 at) {
            return round % 2 == 0 ? Vec2{double(at.x), double(at.y)} : Vec2{2.0 * at.x - at.y, 1.0 * at.x + at.y};
        };
        for_each_voxel(box, [&](Index3 at) {
            if (pixels.at(at) == 0) return;
            count += round % 2 == 0 ? 1 : 3;
            const std::array<Index3, 5> corners{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 0}}};
            for (std::size_t side = 0; side < 4; ++side) {
                const Index3 step = corners[side + 1] - corners[side];
                if (pixels.at(at + Index3{step.y, -step.x, 0}) == 0)
                    sides.emplace(corner(at + corners[side]), corner(at + corners[side + 1]));
            }
        });
        Shape shape;
        while (!sides.empty()) {
            for (auto side = sides.begin(); side != sides.end();) {
                shape.points.push_back(side->first);
                const Vec2 next = sides.extract(side).mapped();
                side = sides.find(next);
                if (sides.count(next) == 2 && random.uniform() < 0.5) side = std::prev(sides.upper_bound(next));
            }
            shape.starts.push_back(shape.points.size());
        }
        const auto [area, flat, flipped] = shape.triangulated();
        CHECK(area == count);
        CHECK(flipped == 0);
    }
}

TEST_CASE("crossing and collapsed rings are still covered side for side") {
    Random random(3);
    for (int round = 0; round < 2000; ++round) {
        Shape shape;
        for (int rings = between(random, 1, 3); rings > 0; --rings) {
            for (int left = between(random, 1, 9); left > 0; --left)
                shape.points.push_back({double(between(random, 0, 4)), double(between(random, 0, 4))});
            shape.starts.push_back(shape.points.size());
        }
        shape.triangulated();
    }
}

TEST_CASE("points on a line make no flat triangle, in a ring of 40,000") {
    Shape shape;
    for (int x = 0; x < 20000; ++x) shape.points.push_back({double(x), 0});
    for (int x = 19999; x >= 0; --x) shape.points.push_back({double(x), x % 2 == 0 ? 1.0 : 9.0});
    shape.starts.push_back(shape.points.size());
    CHECK(shape.triangulated() == std::tuple(19999 * 5.0, 0, 0));
}

TEST_CASE("faces give n - 2 upright triangles") {
    Random random(4);
    const auto check_face = [&](const std::vector<Vec2>& outline) {
        const Vec3 normal = normalized({random.uniform() - 0.5, random.uniform() - 0.5, random.uniform() - 0.5});
        const auto [u, v] = tangents_of(normal);
        MeshData mesh;
        std::vector<VertexIndex> face;
        for (const Vec2 point : outline) {
            face.push_back(VertexIndex(mesh.points.size()));
            mesh.points.push_back(u * point.x + v * point.y);
        }
        mesh.add_face(face);
        double area = 0;
        std::size_t count = 0;
        for_each_triangle(mesh, [&](std::size_t, const CornerTriangle& triangle) {
            area += length(cross(mesh.points[triangle[1]] - mesh.points[triangle[0]],
                                 mesh.points[triangle[2]] - mesh.points[triangle[0]]));
            ++count;
        });
        CHECK(count == outline.size() - 2);
        CHECK(area == Approx(length(area_vector(mesh.points, face))));
    };
    for (int round = 0; round < 300; ++round) {
        std::vector<Vec2> star(4 + round % 30);
        for (std::size_t index = 0; index < star.size(); ++index) {
            const double angle = 2 * std::numbers::pi * (double(index) + random.uniform() / 2) / double(star.size()),
                         radius = 0.1 + random.uniform();
            star[index] = {radius * std::cos(angle), radius * std::sin(angle)};
        }
        check_face(star);
        // This face has a hole, which is reached by a cut that is walked twice.
        check_face({{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}});
    }
}

} // namespace
} // namespace voxflow::test
