#include "vdb/points/point_grids.hpp"

#include "vdb/points/attribute_types.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>

#include <openvdb/points/PointDataGrid.h>

namespace voxflow::plugins::vdb {
namespace {

using openvdb::points::AttributeArray;
using openvdb::points::PointDataGrid;
using PointLeaf = openvdb::points::PointDataTree::LeafNodeType;

/// Holds the points of one leaf, which have the numbers from `first` in the mesh.
struct LeafPoints {
    const PointLeaf* leaf;
    std::size_t first, count;

    /// Returns an array that has a value for each point.
    const AttributeArray& array(std::size_t position) const {
        const openvdb::points::AttributeSet& set = leaf->attributeSet();
        if (position >= set.size() || set.getConst(position)->size() < count)
            throw Error("the file is damaged: a leaf has fewer values than points");
        return *set.getConst(position);
    }
};

std::vector<LeafPoints> leaves_with_points(const PointDataGrid& grid) {
    std::vector<LeafPoints> leaves;
    std::size_t total = 0;
    for (auto leaf = grid.tree().cbeginLeaf(); leaf; ++leaf) {
        const auto* ends = leaf->buffer().data();
        if (!std::is_sorted(ends, ends + PointLeaf::SIZE))
            throw Error("the file is damaged: a leaf's points are out of order");
        const std::size_t count = ends[PointLeaf::SIZE - 1];
        if (count > 0) leaves.push_back({leaf.getLeaf(), total, count});
        total += count;
    }
    return leaves;
}

/// Reads the numbers of an attribute for the points of a leaf. They stay as they are if the leaf lacks it.
void read_numbers(const LeafPoints& points, const std::string& name, int width, std::span<double> numbers) {
    const std::size_t position = points.leaf->attributeSet().find(name);
    if (position == openvdb::points::AttributeSet::INVALID_POS) return;
    const AttributeArray& array = points.array(position);
    const AttributeType* type = attribute_type_named(array.valueType());
    if (type == nullptr || std::int64_t{type->width} * array.stride() != width)
        throw Error("the attribute \"{}\" does not have {} numbers for each point", name, width);
    type->read(array, numbers);
}

void read_positions(const LeafPoints& points, const openvdb::math::Transform& transform, std::span<Vec3> positions) {
    if (!points.leaf->hasAttribute("P"))
        throw Error("its points have no positions, which the attribute \"P\" should hold");
    std::vector<double> offsets(3 * points.count);
    read_numbers(points, "P", 3, offsets);
    std::size_t point = 0;
    for (openvdb::Index voxel = 0; voxel < PointLeaf::SIZE; ++voxel)
        for (; point < points.leaf->getValue(voxel); ++point) {
            const openvdb::Vec3d world = transform.indexToWorld(points.leaf->offsetToGlobalCoord(voxel).asVec3d() +
                                                                openvdb::Vec3d(&offsets[3 * point]));
            positions[point] = {world.x(), world.y(), world.z()};
        }
}

/// Adds an attribute without values for each that some leaf has, and returns their names in the grid.
std::vector<std::string> list_attributes(std::span<const LeafPoints> leaves, MeshData& mesh, const WarnOfPoints& warn) {
    std::vector<std::string> names;
    std::set<std::string> seen{"P"};
    for (const LeafPoints& points : leaves)
        for (const auto& [name, position] : points.leaf->attributeSet().descriptor().map()) {
            const AttributeArray& array = *points.leaf->attributeSet().getConst(position);
            if (!seen.insert(name).second || openvdb::points::isGroup(array)) continue;
            const AttributeType* type = attribute_type_named(array.valueType());
            if (type == nullptr || !array.hasConstantStride() || array.stride() > UINT16_MAX) {
                warn(fmt::format("the attribute \"{}\" is left out, since it holds {}; \"keep\" of write_grids copies "
                                 "a grid whole",
                                 name, type == nullptr ? "text" : "lists"));
                continue;
            }
            const int width = type->width * int(array.stride());
            const std::string usual = name_in_mesh(name, width);
            const bool is_taken = usual != name && std::ranges::any_of(leaves, [&](const LeafPoints& other) {
                                      return other.leaf->hasAttribute(usual);
                                  });
            mesh.attributes.push_back({is_taken ? name : usual, Domain::vertex, width, type->number});
            names.push_back(name);
        }
    return names;
}

void read_groups(const LeafPoints& points, MeshData& mesh) {
    const openvdb::points::AttributeSet& set = points.leaf->attributeSet();
    for (const auto& [name, offset] : set.descriptor().groupMap()) {
        const auto [position, bit] = set.groupIndex(offset);
        const openvdb::points::AttributeHandle<std::uint8_t> bytes(points.array(position), false);
        std::vector<std::size_t>& members = mesh.ensure_group(name, Domain::vertex).members;
        for (openvdb::Index point = 0; point < points.count; ++point)
            if ((bytes.get(point) >> bit & 1) != 0) members.push_back(points.first + point);
    }
}

} // namespace

MeshData points_of_grid(const openvdb::GridBase& grid, const WarnOfPoints& warn) {
    const std::vector<LeafPoints> leaves = leaves_with_points(static_cast<const PointDataGrid&>(grid));
    const std::size_t count = leaves.empty() ? 0 : leaves.back().first + leaves.back().count;
    MeshData mesh;
    const std::vector<std::string> names = list_attributes(leaves, mesh, warn);
    double numbers = 3;
    for (const Attribute& attribute : mesh.attributes) numbers += attribute.width;
    require_memory(numbers * sizeof(double) * double(count), fmt::format("its {} points", count));
    mesh.points.resize(count);
    for (Attribute& attribute : mesh.attributes) attribute.values.resize(count * std::size_t(attribute.width));
    parallel_for(leaves.size(), [&](std::size_t leaf) {
        const LeafPoints& points = leaves[leaf];
        read_positions(points, grid.transform(), std::span(mesh.points).subspan(points.first, points.count));
        for (std::size_t index = 0; index < names.size(); ++index) {
            Attribute& attribute = mesh.attributes[index];
            read_numbers(points, names[index], attribute.width,
                         {attribute[points.first].data(), points.count * std::size_t(attribute.width)});
        }
    });
    for (const LeafPoints& points : leaves) read_groups(points, mesh);
    for (const Attribute& attribute : mesh.attributes)
        if (attribute.stored_as == SampleType::int64 &&
            std::ranges::any_of(attribute.values, [](double value) { return std::abs(value) >= 0x1p53; }))
            warn(fmt::format("the attribute \"{}\" has integers of over 53 bits, which are rounded", attribute.name));
    return mesh;
}

} // namespace voxflow::plugins::vdb
