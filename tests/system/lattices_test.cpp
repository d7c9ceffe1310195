#include "support/volume_files.hpp"

#include <voxflow/volume/masks.hpp>

#include <cstring>
#include <set>
#include <sstream>

// Each operator that takes a volume must work in world units on any lattice.
namespace voxflow::test {
namespace {

enum class Oddity { uneven, oblique, sheared, mirrored, all };

/// A scene is a lattice round a ball.
struct BallScene {
    static constexpr double radius = 8;

    Lattice lattice;
    Vec3 centre;

    Vec3 place(Index3 voxel) const { return lattice.map.to_world(to_vec3(voxel)); }
    double distance(Index3 voxel) const { return length(place(voxel) - centre) - radius; }
};

constexpr double ball_volume = 4 * std::numbers::pi / 3 * BallScene::radius * BallScene::radius * BallScene::radius;

std::array<Vec3, 3> odd_axes(Random& random, Oddity oddity) {
    const auto has = [&](Oddity one) { return oddity == one || oddity == Oddity::all; };
    std::array<Vec3, 3> axes = Affine().axes;
    if (has(Oddity::oblique)) {
        axes[0] = normalized(random_vector(random));
        axes[1] = normalized(cross(axes[0], random_vector(random)));
        axes[2] = cross(axes[0], axes[1]);
    }
    const auto one = std::size_t(between(random, 0, 2));
    if (has(Oddity::sheared)) axes[one] += axes[(one + 1) % 3] * 0.5 - axes[(one + 2) % 3] * 0.3;
    if (has(Oddity::mirrored)) axes[one] = -axes[one];
    for (Vec3& axis : axes) axis = axis * 0.8;
    if (has(Oddity::uneven)) {
        Vec3& longest = axes[std::size_t(between(random, 0, 2))];
        longest = longest * 2.5;
    }
    return axes;
}

BallScene scene_round_ball(Random& random, Oddity oddity) {
    Affine map{odd_axes(random, oddity), random_vector(random) * 50};
    Index3 size;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 unit;
        unit[axis] = 1;
        size[axis] = int(2 * BallScene::radius * length(map.gradient_to_world(unit))) + 8;
    }
    return {{Box::of_size(size), map}, map.to_world(to_vec3(size - Index3::all(1)) / 2 + random_vector(random) / 2)};
}

std::string nrrd_vector(Vec3 vector) { return fmt::format("({},{},{})", vector.x, vector.y, vector.z); }
std::string json_vector(Vec3 vector) { return fmt::format("[{}, {}, {}]", vector.x, vector.y, vector.z); }

void save_field(const std::string& path, const Lattice& lattice, const std::function<double(Index3)>& value) {
    const Index3 size = lattice.bounds.size();
    const auto& axes = lattice.map.axes;
    write_file(path, fmt::format("NRRD0004\ntype: float\ndimension: 3\nspace: LPS\nsizes: {} {} {}\n"
                                 "space directions: {} {} {}\nspace origin: {}\nendian: little\nencoding: raw\n\n{}",
                                 size.x, size.y, size.z, nrrd_vector(axes[0]), nrrd_vector(axes[1]),
                                 nrrd_vector(axes[2]), nrrd_vector(lattice.map.origin),
                                 as_text(block_of(lattice.bounds, SampleType::float32, value).bytes())));
}

/// Saves the distance to the ball as ball.nrrd and calls `check`, for each kind of odd lattice.
void for_odd_lattices(const std::function<void(const BallScene&)>& check) {
    const InScratchFolder folder;
    Random random(13);
    for (int round = 0; round < 10; ++round) {
        INFO("round ", round);
        const BallScene scene = scene_round_ball(random, Oddity(round % 5));
        save_field("ball.nrrd", scene.lattice, [&](Index3 voxel) { return scene.distance(voxel); });
        check(scene);
    }
}

/// Runs nodes that can take the distances from "ball", and the voxels within it from "solid".
runtime::Report run_on_ball(const std::string& nodes) {
    return run(graph("'ball': {'op': 'read_volume', 'path': 'ball.nrrd'},"
                     "'solid': {'op': 'threshold', 'in': 'ball', 'max': 0}," +
                     nodes));
}

/// This is a volume as a file has it.
struct SavedVolume {
    Affine map;
    Block samples;

    explicit SavedVolume(const std::string& path) {
        const Loaded file = loaded(path, ", 'kind': 'scalar'");
        const std::array<Vec3, 4> vectors = file.vectors();
        map = {{vectors[0], vectors[1], vectors[2]}, vectors[3]};
        Index3 size;
        std::istringstream(file.header.substr(file.header.find("sizes:") + 6)) >> size.x >> size.y >> size.z;
        const bool has_floats = file.header.find("type: float") != std::string::npos;
        samples = Block(Box::of_size(size), has_floats ? SampleType::float32 : SampleType::uint8);
        REQUIRE(file.samples.size() == samples.bytes().size());
        std::memcpy(samples.writable_bytes().data(), file.samples.data(), file.samples.size());
    }

    /// Returns the largest error of the voxels whose places have an expected value, which must be some.
    double error_against(const std::function<std::optional<double>(Vec3)>& expected) const {
        double error = -1;
        for_each_voxel(samples.box(), [&](Index3 voxel) {
            if (const auto value = expected(map.to_world(to_vec3(voxel))))
                error = std::max(error, std::abs(samples.at(voxel) - *value));
        });
        REQUIRE(error >= 0);
        return error;
    }
};

/// Returns the result of one node, which is given as the inside of its JSON object.
SavedVolume result_of(const std::string& node, const std::string& before = "") {
    run_on_ball(before + "'it': {" + node + "}, 'out': {'op': 'write_volume', 'in': 'it', 'path': 'it.nrrd'}");
    return SavedVolume("it.nrrd");
}

/// Returns the place and the normal of each vertex of a text PLY file.
std::vector<std::pair<Vec3, Vec3>> vertices_with_normals(const std::string& path) {
    const std::string text = read_file(path);
    std::vector<std::pair<Vec3, Vec3>> vertices(std::stoul(text.substr(text.find("element vertex") + 14, 20)));
    std::istringstream numbers(text.substr(text.find("end_header") + 10));
    for (auto& [place, normal] : vertices) numbers >> place.x >> place.y >> place.z >> normal.x >> normal.y >> normal.z;
    REQUIRE(!vertices.empty());
    return vertices;
}

/// Runs marching cubes with normals. Its mesh is in skin.ply, and its measures are the facts of "facts".
runtime::Report run_marching_cubes(const std::string& parameters) {
    return run_on_ball("'skin': {'op': 'marching_cubes', 'in': 'ball', 'inside': 'below', 'normals': true, " +
                       parameters +
                       "}, 'facts': {'op': 'measure', 'in': 'skin'},"
                       "'out': {'op': 'write_mesh', 'in': 'skin', 'path': 'skin.ply', 'ascii': true}");
}

TEST_CASE("on odd lattices, marching cubes gives a closed ball whose faces and normals point outwards") {
    for_odd_lattices([](const BallScene& scene) {
        for (const double snap : {0.0, 0.1}) {
            const auto report = run_marching_cubes(fmt::format("'level': 0, 'snap': {}", snap));
            CHECK(fact(report, "facts.closed").json() == "true");
            CHECK(number(report, "facts.volume") == Approx(ball_volume).epsilon(0.04));
            double farthest = 0, least_cosine = 1;
            for (const auto& [place, normal] : vertices_with_normals("skin.ply")) {
                farthest = std::max(farthest, std::abs(length(place - scene.centre) - BallScene::radius));
                least_cosine = std::min(least_cosine, dot(normal, normalized(place - scene.centre)));
            }
            CHECK(farthest < 0.1 + 2.4 * snap);
            CHECK(least_cosine > cosine_and_sine(snap == 0 ? 2 : 3).first);
        }
    });
}

TEST_CASE("on odd lattices, the caps of a closed surface lie on the bounds and face away from them") {
    for_odd_lattices([](const BallScene& scene) {
        const auto report = run_marching_cubes("'level': 1000");
        const Affine& map = scene.lattice.map;
        const Index3 size = scene.lattice.bounds.size();
        const double bevels = (size.x + size.y + size.z) / 2.0 - 2.0 / 3;
        CHECK(fact(report, "facts.closed").json() == "true");
        CHECK(number(report, "facts.volume") ==
              Approx((double(scene.lattice.bounds.count()) - bevels) * map.voxel_volume()));
        double least_cosine = 1;
        for (const auto& [place, normal] : vertices_with_normals("skin.ply")) {
            const Vec3 index = map.to_index(place);
            const Vec3 beyond = index - lowest(highest(index, {}), to_vec3(scene.lattice.bounds.max));
            least_cosine = std::min(least_cosine, dot(normal, normalized(map.gradient_to_world(beyond))));
        }
        CHECK(least_cosine > 0.9999);
    });
}

TEST_CASE("on odd lattices, measure and components give volumes and centres in world units") {
    for_odd_lattices([](const BallScene& scene) {
        const auto report = run_on_ball("'facts': {'op': 'measure', 'in': 'solid'},"
                                        "'parts': {'op': 'components', 'in': 'solid'},"
                                        "'out': {'op': 'write_table', 'in': 'parts.table', 'path': 'parts.csv'}");
        CHECK(number(report, "facts.volume") == Approx(ball_volume).epsilon(0.03));
        const std::string table = read_file("parts.csv");
        double volume = 0, diameter = 0;
        Vec3 centre;
        REQUIRE(std::sscanf(&table.at(table.find('\n')), "%*d,%*d,%lf,%lf,%lf,%lf,%lf", &volume, &diameter, &centre.x,
                            &centre.y, &centre.z) == 5);
        CHECK(volume == Approx(number(report, "facts.volume")));
        CHECK(diameter == Approx(2 * BallScene::radius).epsilon(0.01));
        CHECK(length(centre - scene.centre) < 0.15);
    });
}

TEST_CASE("on odd lattices, a point floods from the voxel that holds it") {
    for_odd_lattices([](const BallScene& scene) {
        const Index3 voxel{5, 3, 7};
        save_field("dots.nrrd", scene.lattice, [](Index3 at) { return (at.x + at.y + at.z) % 2; });
        const Vec3 point = scene.lattice.map.to_world(to_vec3(voxel) + Vec3{0.45, -0.45, 0.45});
        write_file("seed.xyz", fmt::format("{} {} {}\n", point.x, point.y, point.z));
        const SavedVolume flood =
            result_of("'op': 'flood_fill', 'in': {'mask': 'dots', 'points': 'seed'}, 'through': 'on'",
                      "'dots': {'op': 'read_volume', 'path': 'dots.nrrd'},"
                      "'seed': {'op': 'read_mesh', 'path': 'seed.xyz'},");
        CHECK(flood.error_against([&](Vec3 place) { return length(place - scene.place(voxel)) < 1e-6 ? 1 : 0; }) == 0);
    });
}

TEST_CASE("on odd lattices, crop keeps places, and calculate knows each voxel's place and the middle") {
    for_odd_lattices([](const BallScene& scene) {
        const std::string crop = "'op': 'crop', 'in': 'ball', 'min': [2, 3, 4], 'max': [9, 7, 10]";
        CHECK(result_of(crop).error_against(
                  [&](Vec3 place) { return length(place - scene.centre) - BallScene::radius; }) < 1e-5);
        const Vec3 middle = scene.lattice.map.to_world({5.5, 5, 7});
        CHECK(result_of("'op': 'calculate', 'in': 'cut', 'expression': 'x - middle_x + 2 * (y - middle_y) - 3 * (z - "
                        "middle_z)'",
                        "'cut': {" + crop + "},")
                  .error_against([&](Vec3 place) {
                      return dot(place - middle, {1, 2, -3});
                  }) < 1e-4);
    });
}

TEST_CASE("resample gives any lattice square corners, and loses none of its region") {
    for_odd_lattices([](const BallScene& scene) {
        const Vec3 voxel_size{0.9, 1.1, 0.7};
        const SavedVolume found = result_of("'op': 'resample', 'in': 'ball', 'voxel_size': " + json_vector(voxel_size));
        for (std::size_t axis = 0; axis < 3; ++axis) {
            CHECK(length(found.map.axes[axis]) == Approx(voxel_size[int(axis)]));
            CHECK(std::abs(dot(found.map.axes[axis], found.map.axes[(axis + 1) % 3])) < 1e-9);
        }
        CHECK(found.map.determinant() * scene.lattice.map.determinant() > 0);
        CHECK(found.error_against([&](Vec3 place) {
            const double distance = length(place - scene.centre) - BallScene::radius;
            return std::abs(distance) < 1 ? std::optional(distance) : std::nullopt;
        }) < 0.15);
        const Box room = found.samples.box().grown(1);
        for_each_voxel(Box::of_size({2, 2, 2}), [&](Index3 side) {
            const Index3 last = scene.lattice.bounds.max;
            const Vec3 corner = found.map.to_index(scene.place({side.x * last.x, side.y * last.y, side.z * last.z}));
            CHECK(highest(lowest(corner, to_vec3(room.max)), to_vec3(room.min)) == corner);
        });
    });
}

TEST_CASE("a volume on one odd lattice is sampled at the places of another") {
    Random random(14);
    for_odd_lattices([&](const BallScene& scene) {
        BallScene other = scene_round_ball(random, Oddity::all);
        other.lattice.map.origin += scene.centre - other.centre;
        save_field("ramp.nrrd", other.lattice, [&](Index3 voxel) { return other.place(voxel).x - scene.centre.x; });
        const std::string ramp = "'ramp': {'op': 'read_volume', 'path': 'ramp.nrrd'},";
        CHECK(result_of("'op': 'calculate', 'in': ['ball', 'ramp'], 'expression': 'b'", ramp)
                  .error_against([&](Vec3 place) {
                      const Vec3 offset = place - scene.centre;
                      return length(offset) < BallScene::radius ? std::optional(offset.x) : std::nullopt;
                  }) < 1e-4);

        run_on_ball(ramp + "'counts': {'op': 'histogram', 'in': {'volume': 'ramp', 'within': 'solid'}, 'bins': 1},"
                           "'out': {'op': 'write_table', 'in': 'counts', 'path': 'counts.csv'}");
        const std::string table = read_file("counts.csv");
        // The count is the last column but one.
        CHECK(std::stod(table.substr(table.rfind(',', table.rfind(',') - 1) + 1)) * other.lattice.map.voxel_volume() ==
              Approx(ball_volume).epsilon(0.05));
    });
}

TEST_CASE("filters that count in voxels give the same samples on any lattice, and keep it") {
    for_odd_lattices([](const BallScene& scene) {
        save_field("plain.nrrd", {scene.lattice.bounds}, [&](Index3 voxel) { return scene.distance(voxel); });
        const std::string plain = "'plain_ball': {'op': 'read_volume', 'path': 'plain.nrrd'},"
                                  "'plain_solid': {'op': 'threshold', 'in': 'plain_ball', 'max': 0},";
        for (const std::string_view filter :
             {"'op': 'smooth', 'radius_voxels': [1, 0.5, 2], 'in': '{}ball'",
              "'op': 'smooth', 'method': 'median', 'in': '{}ball'", "'op': 'fill_holes', 'in': '{}solid'",
              "'op': 'morphology', 'mode': 'open', 'steps': [3, 2, 1], 'in': '{}solid'"}) {
            const SavedVolume found = result_of(fmt::format(fmt::runtime(filter), ""));
            CHECK(same_samples(found.samples, result_of(fmt::format(fmt::runtime(filter), "plain_"), plain).samples));
            CHECK(found.map == scene.lattice.map);
        }
    });
}

TEST_CASE("each volume format keeps an odd lattice, or warns that it cannot") {
    for_odd_lattices([](const BallScene& scene) {
        const Vec3 diagonal{scene.lattice.map.axes[0].x, scene.lattice.map.axes[1].y, scene.lattice.map.axes[2].z};
        const bool is_upright = scene.lattice.map.axes == Affine::scaled(highest(diagonal, {})).axes;
        for (const std::string suffix : {"nrrd", "nhdr", "nii", "nii.gz", "hdr", "mha", "mhd", "vdb", "tif"}) {
            INFO(suffix);
            const auto report = run_on_ball("'cut': {'op': 'crop', 'in': 'ball', 'min': [2, 3, 4], 'max': [9, 7, 10]},"
                                            "'out': {'op': 'write_volume', 'in': 'cut', 'path': 'copy." +
                                            suffix + "'}");
            const bool keeps_lattice = suffix != "tif" || is_upright;
            CHECK(report.node("out").warnings.empty() == keeps_lattice);
            if (keeps_lattice)
                CHECK(SavedVolume("copy." + suffix).error_against([&](Vec3 place) {
                    return length(place - scene.centre) - BallScene::radius;
                }) < 1e-4);
        }
    });
}

TEST_CASE("an STL file is closed at a level that samples equal") {
    const InScratchFolder folder;
    Random random(15);
    save_field("ball.nrrd", scene_round_ball(random, Oddity::all).lattice,
               [&](Index3) { return between(random, -2, 2); });
    const auto made = run_on_ball("'skin': {'op': 'marching_cubes', 'in': 'ball', 'level': 1},"
                                  "'facts': {'op': 'measure', 'in': 'skin'},"
                                  "'out': {'op': 'write_mesh', 'in': 'skin', 'path': 'skin.stl'}");
    const auto read =
        run(graph("'in': {'op': 'read_mesh', 'path': 'skin.stl'}, 'facts': {'op': 'measure', 'in': 'in'}"));
    CHECK(fact(read, "facts.closed").json() == "true");
    CHECK(number(read, "facts.vertices") == number(made, "facts.vertices"));
}

TEST_CASE("an image is filtered alike whichever of its axes is flat, and stays flat") {
    const InScratchFolder folder;
    const auto ring = [](int u, int v) { return std::abs(std::hypot(u - 9, v - 8) - 5) - 2.2; };
    for (const char* filter :
         {"'op': 'morphology', 'mode': 'erode', 'in': 'solid'",
          "'op': 'morphology', 'mode': 'close', 'steps': 3, 'connectivity': 18, 'in': 'solid'",
          "'op': 'fill_holes', 'in': 'solid'", "'op': 'smooth', 'in': 'ball'",
          "'op': 'smooth', 'method': 'median', 'in': 'ball'", "'op': 'resample', 'voxel_size': 0.5, 'in': 'ball'"}) {
        INFO(std::string(filter));
        std::set<std::string> results;
        for (const Index3 size : {Index3{20, 18, 1}, {20, 1, 18}, {1, 20, 18}}) {
            save_field("ball.nrrd", {Box::of_size(size)}, [&](Index3 at) {
                return std::round(8 * ring(size.x == 1 ? at.y : at.x, size.z == 1 ? at.y : at.z));
            });
            const Block found = result_of(filter).samples;
            CHECK(lowest(found.box().size(), Index3::all(2)) == lowest(size, Index3::all(2)));
            CHECK(value_range(found).max > value_range(found).min);
            results.emplace(as_text(found.bytes()));
        }
        CHECK(results.size() == 1);
    }
}

} // namespace
} // namespace voxflow::test
