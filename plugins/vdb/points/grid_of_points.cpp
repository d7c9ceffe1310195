#include "vdb/points/point_grids.hpp"

#include "vdb/points/attribute_types.hpp"
#include "vdb/points/point_voxels.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>

#include <openvdb/openvdb.h>
#include <openvdb/points/PointDataGrid.h>

namespace voxflow::plugins::vdb {
namespace {

using openvdb::points::AttributeSet;

/// Makes the leaves of a point grid from the vertices of a mesh.
class PointLeafMaker {
public:
    using Leaf = openvdb::points::PointDataTree::LeafNodeType;

    PointLeafMaker(const MeshData& mesh, double voxel_size, const WarnOfPoints& warn)
        : mesh_(mesh), voxel_size_(voxel_size),
          pattern_(AttributeSet::Descriptor::create({position_type().name, plain_codec})) {
        for (const Attribute& attribute : mesh.attributes)
            if (attribute.domain == Domain::vertex) add_attribute(attribute, warn);
        for (const Group& group : mesh.groups)
            if (group.domain == Domain::vertex) add_group(group, warn);
    }

    /// Returns the leaf of these points, which are all that lie in it.
    std::unique_ptr<Leaf> leaf_of(std::span<const PointInVoxel> points) const {
        const Index3 origin = points.front().leaf_origin;
        auto leaf = std::make_unique<Leaf>(openvdb::Coord(origin.x, origin.y, origin.z));
        std::vector<openvdb::PointDataIndex32> ends(Leaf::SIZE, 0);
        std::size_t end = 0;
        for (std::size_t voxel = 0; voxel < ends.size(); ++voxel) {
            while (end < points.size() && points[end].voxel == voxel) ++end;
            ends[voxel] = openvdb::Index32(end);
        }
        leaf->setOffsets(ends);

        auto set = std::make_unique<AttributeSet>(pattern_, openvdb::Index(points.size()));
        std::vector<double> numbers;
        for (const PointInVoxel& point : points) {
            const Vec3 in_voxels = mesh_.points[point.vertex] / voxel_size_;
            const openvdb::Coord centre = leaf->offsetToGlobalCoord(point.voxel);
            for (int axis = 0; axis < 3; ++axis) numbers.push_back(in_voxels[axis] - centre[std::size_t(axis)]);
        }
        position_type().write(numbers, *set->get(0));
        std::size_t position = 1;
        for (const Attribute* attribute : attributes_) {
            numbers.clear();
            for (const PointInVoxel& point : points)
                std::ranges::copy((*attribute)[point.vertex], std::back_inserter(numbers));
            attribute_type_for(*attribute).write(numbers, *set->get(position++));
        }
        for (const std::vector<std::uint8_t>& bytes : group_bytes_) {
            openvdb::points::AttributeWriteHandle<std::uint8_t> handle(*set->get(position++));
            for (openvdb::Index point = 0; point < points.size(); ++point)
                handle.set(point, bytes[points[point].vertex]);
        }
        leaf->replaceAttributeSet(set.release(), true);
        return leaf;
    }

private:
    static constexpr const char* plain_codec = "null";
    /// The flags of this many groups share one array of bytes.
    static constexpr std::size_t groups_per_array = 8;

    static const AttributeType& position_type() { return *attribute_type_named("vec3s"); }

    /// Returns a name that OpenVDB allows and `is_taken` does not know, and warns if that is another one.
    static std::string allowed_name(const std::string& wanted, const std::function<bool(const std::string&)>& is_taken,
                                    const WarnOfPoints& warn) {
        std::string name = wanted;
        for (char& letter : name)
            if (static_cast<unsigned char>(letter) > 127 || !AttributeSet::Descriptor::validName({letter}))
                letter = '_';
        while (name.empty() || is_taken(name)) name += '_';
        if (name != wanted) warn(fmt::format("\"{}\" is written as \"{}\", a name that OpenVDB allows", wanted, name));
        return name;
    }

    void add_attribute(const Attribute& attribute, const WarnOfPoints& warn) {
        const std::string usual = name_in_grid(attribute.name, attribute.width);
        const auto is_taken = [&](const std::string& name) { return pattern_.find(name) != AttributeSet::INVALID_POS; };
        const std::string name =
            allowed_name(mesh_.attribute(usual, Domain::vertex) ? attribute.name : usual, is_taken, warn);
        const AttributeType& type = attribute_type_for(attribute);
        pattern_.appendAttribute(name, {type.name, plain_codec}, openvdb::Index(attribute.width / type.width));
        attributes_.push_back(&attribute);
    }

    void add_group(const Group& group, const WarnOfPoints& warn) {
        const std::size_t offset = pattern_.descriptor().groupMap().size();
        if (offset % groups_per_array == 0) {
            pattern_
                .appendAttribute(pattern_.descriptor().uniqueName("__group"),
                                 {"uint8", openvdb::points::GroupCodec::name()})
                ->setHidden(true);
            group_bytes_.emplace_back(mesh_.points.size());
        }
        const auto is_taken = [&](const std::string& name) { return pattern_.descriptor().hasGroup(name); };
        pattern_.descriptor().setGroup(allowed_name(group.name, is_taken, warn), offset);
        for (const std::size_t vertex : group.members) group_bytes_.back()[vertex] |= 1 << offset % groups_per_array;
    }

    const MeshData& mesh_;
    double voxel_size_;
    /// This has the arrays that each leaf gets: the positions, the attributes and the groups, in that order.
    AttributeSet pattern_;
    std::vector<const Attribute*> attributes_;
    std::vector<std::vector<std::uint8_t>> group_bytes_;
};

} // namespace

openvdb::GridBase::Ptr grid_of_points(const MeshData& mesh, const WarnOfPoints& warn) {
    using openvdb::points::PointDataGrid;
    openvdb::initialize();
    if (mesh.face_count() > 0)
        warn(fmt::format(
            "a point grid holds only the vertices, so the {} faces are left out; to write the solid, make a "
            "volume of it with to_sdf",
            mesh.face_count()));
    const double voxel_size = voxel_size_for_points(mesh.points);
    const std::vector<PointInVoxel> points = points_by_voxel(mesh.points, voxel_size);
    if (points.size() < mesh.points.size())
        warn(fmt::format("{} points are left out, since their positions are not finite",
                         mesh.points.size() - points.size()));
    std::vector<std::span<const PointInVoxel>> leaves;
    for (std::size_t first = 0, end = 0; first < points.size(); first = end) {
        while (end < points.size() && points[end].leaf_origin == points[first].leaf_origin) ++end;
        leaves.push_back(std::span(points).subspan(first, end - first));
    }
    // The grid comes from the registry, because `Grid::create` would compile all virtual functions of its tree.
    const auto grid = openvdb::gridPtrCast<PointDataGrid>(openvdb::GridBase::createGrid(PointDataGrid::gridType()));
    grid->setTransform(openvdb::math::Transform::createLinearTransform(voxel_size));
    const PointLeafMaker maker(mesh, voxel_size, warn);
    in_order(
        leaves.size(), [&](std::size_t index) { return maker.leaf_of(leaves[index]); },
        [&](std::unique_ptr<PointLeafMaker::Leaf> leaf) { grid->tree().addLeaf(leaf.release()); });
    return grid;
}

} // namespace voxflow::plugins::vdb
