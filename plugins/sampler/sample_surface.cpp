#include "sampler/draws.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/mesh/attributes.hpp>
#include <voxflow/mesh/chunks.hpp>

#include <set>

namespace voxflow::plugins::sampler {
namespace {

/// Puts each corner into the groups of its vertex. A group of faces keeps its name, if one of vertices has it too.
void add_vertex_groups(const MeshData& mesh, MeshData& cloud) {
    std::set<std::string> taken;
    for (const Group& group : cloud.groups) taken.insert(group.name);
    std::vector<std::vector<std::size_t>> places_at;
    for (const Group& group : mesh.groups) {
        if (group.domain != Domain::vertex || taken.contains(group.name)) continue;
        places_at.resize(mesh.points.size());
        for (const std::size_t vertex : group.members) places_at[vertex].push_back(cloud.groups.size());
        cloud.groups.push_back({group.name, Domain::vertex});
    }
    for (std::size_t corner = 0; !places_at.empty() && corner < mesh.corners.size(); ++corner)
        for (const std::size_t place : places_at[mesh.corners[corner]]) cloud.groups[place].members.push_back(corner);
}

/// Returns the mesh's corners as a point cloud, from which the samples blend their values. Each point has the
/// attributes of its corner, its vertex and its face, except for normals, and the groups of its face and
/// its vertex.
MeshData corner_cloud(const MeshData& mesh) {
    MeshData cloud;
    cloud.points.resize(mesh.corners.size());
    for (const Domain domain : {Domain::corner, Domain::vertex, Domain::face})
        for (const Attribute& attribute : mesh.attributes) {
            if (attribute.domain != domain || attribute.name == "normal" ||
                cloud.attribute(attribute.name, Domain::vertex) != nullptr)
                continue;
            cloud.attributes.push_back(on_corners(mesh, attribute));
            cloud.attributes.back().domain = Domain::vertex;
        }
    for (const Group& group : mesh.groups) {
        if (group.domain != Domain::face) continue;
        auto& members = cloud.groups.emplace_back(Group{group.name, Domain::vertex}).members;
        for (const std::size_t face : group.members)
            for (std::size_t corner = mesh.first_corner(face); corner < mesh.first_corner(face + 1); ++corner)
                members.push_back(corner);
    }
    add_vertex_groups(mesh, cloud);
    return cloud;
}

} // namespace

MeshData sample_surface(const MeshData& mesh, const SampleOptions& options) {
    const Triangles triangles(mesh);
    WeightedChoice areas;
    for (std::size_t triangle = 0; triangle < triangles.size(); ++triangle)
        areas.add(length(triangles.area_vector(triangle)));
    if (options.count > 0 && !(areas.total() > 0)) throw Error("the mesh has no area to put points on");

    struct Sample {
        Vec3 point, normal;
        Origin origin;
    };
    constexpr std::size_t batch_size = 4096;
    const MeshData corners = corner_cloud(mesh);
    require_memory(whole_bytes({options.count}, corners) + double(options.count) * sizeof(Vec3),
                   "this count of points");
    MeshBuilder builder(corners);
    builder.reserve(options.count, 0);
    Attribute normals{"normal", Domain::vertex, 3};
    normals.values.reserve(3 * options.count);
    in_order((options.count + batch_size - 1) / batch_size,
             [&](std::size_t index) {
                 Random random(options.seed, index);
                 std::vector<Sample> samples(std::min(batch_size, options.count - index * batch_size));
                 for (Sample& sample : samples) {
                     const std::size_t triangle = areas.pick(random);
                     const Vec3 weights = random_weights(random);
                     sample = {point_at(triangles[triangle], weights),
                               normalized(triangles.area_vector(triangle)),
                               {triangles.corners(triangle), weights}};
                 }
                 return samples;
             },
             [&](const std::vector<Sample>& samples) {
                 for (const Sample& sample : samples) {
                     builder.add_vertex(sample.point, sample.origin);
                     normals.values.insert(normals.values.end(), {sample.normal.x, sample.normal.y, sample.normal.z});
                 }
             });
    MeshData cloud = std::move(builder).finish();
    cloud.attributes.insert(cloud.attributes.begin(), std::move(normals));
    return cloud;
}

} // namespace voxflow::plugins::sampler
