#include "mesh/merge.hpp"

#include "mesh/edits.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/mesh/attributes.hpp>
#include <voxflow/mesh/chunks.hpp>

#include <map>

namespace voxflow::plugins::mesh {
namespace {

/// Returns the domain that an attribute has in the merged mesh. Normals, UVs and colours go to the corners if the
/// meshes have them in different domains.
Domain common_domain(const std::vector<Mesh>& meshes, const Attribute& attribute) {
    if (attribute.name != "normal" && attribute.name != "uv" && attribute.name != "color") return attribute.domain;
    for (const Mesh& mesh : meshes) {
        const MeshData& layout = mesh.layout();
        const bool elsewhere = std::ranges::any_of(
            layout.attributes, [&](const Attribute& other) { return other.name == attribute.name; });
        if (elsewhere && layout.attribute(attribute.name, attribute.domain) == nullptr) return Domain::corner;
    }
    return attribute.domain;
}

/// Returns an empty mesh that has every attribute of the meshes, wide and precise enough for all of them.
MeshData common_layout(const std::vector<Mesh>& meshes) {
    MeshData layout;
    for (const Mesh& mesh : meshes)
        for (Attribute attribute : mesh.layout().attributes) {
            if (mesh.counts().faces > 0) attribute.domain = common_domain(meshes, attribute);
            Attribute* known = layout.attribute(attribute.name, attribute.domain);
            if (known == nullptr) known = &layout.attributes.emplace_back(attribute);
            if (known->width != attribute.width && attribute.name != "color")
                throw Error("the attribute \"{}\" has {} numbers in one mesh and {} in another", attribute.name,
                            known->width, attribute.width);
            known->width = std::max(known->width, attribute.width);
            if (known->stored_as != attribute.stored_as)
                known->stored_as = attribute.name == "color" ? SampleType::float32 : SampleType::float64;
        }
    return layout;
}

/// Returns whether the attribute is a normal for which a mesh has no values of its own.
bool must_be_computed(const Attribute& wanted, const MeshData& mesh) {
    return wanted.name == "normal" && wanted.domain != Domain::face &&
           std::ranges::none_of(mesh.attributes, [&](const Attribute& own) {
               return own.name == "normal" && (own.domain == wanted.domain || wanted.domain == Domain::corner);
           });
}

/// Returns the attribute `wanted` with values for this mesh: its own if it has any, else computed normals or the
/// default.
Attribute conformed(const MeshData& mesh, Attribute wanted) {
    wanted.values.assign(mesh.count(wanted.domain) * std::size_t(wanted.width), default_value(wanted));
    std::optional<Attribute> own;
    if (const Attribute* same = mesh.attribute(wanted.name, wanted.domain)) own = *same;
    for (const Domain domain : {Domain::vertex, Domain::face})
        if (const Attribute* other = mesh.attribute(wanted.name, domain);
            !own && other != nullptr && wanted.domain == Domain::corner)
            own = on_corners(mesh, *other);
    if (must_be_computed(wanted, mesh))
        own = with_normals({mesh.points, mesh.corners, mesh.face_starts, {}, {}},
                           wanted.domain == Domain::vertex ? 180 : 0)
                  .attributes.front();
    for (std::size_t element = 0; own && element < mesh.count(wanted.domain); ++element)
        std::copy_n((*own)[element].begin(), std::min(own->width, wanted.width), wanted[element].begin());
    return wanted;
}

/// Joins meshes that have been brought to one layout.
class Merger {
public:
    explicit Merger(std::vector<Mesh> meshes) : meshes_(std::move(meshes)), layout_(common_layout(meshes_)) {
        for (const Mesh& mesh : meshes_) {
            starts_.push_back(starts_.back() + mesh.counts());
            for (const Group& group : mesh.layout().groups)
                if (place_of_.try_emplace({group.name, group.domain}, layout_.groups.size()).second)
                    layout_.groups.push_back(group);
        }
        if (counts().vertices > Mesh::max_vertices)
            throw Error("the mesh grows past the limit of {} vertices", Mesh::max_vertices);
    }

    /// A large mesh must be chunked, and must not need computed normals, which depend on faces of other chunks.
    bool can_stream() const {
        const auto suits = [&](const Mesh& mesh) {
            if (whole_bytes(mesh) <= small_mesh_bytes) return true;
            return is_chunked(mesh) && std::ranges::none_of(layout_.attributes, [&](const Attribute& wanted) {
                       return must_be_computed(wanted, mesh.layout());
                   });
        };
        return std::ranges::any_of(meshes_, is_worth_streaming) && std::ranges::all_of(meshes_, suits);
    }

    MeshData whole() const {
        double largest = 0;
        for (const Mesh& mesh : meshes_) largest = std::max(largest, whole_bytes(mesh));
        require_memory(whole_bytes(counts(), layout_) + 2 * largest, "the merged mesh, with its largest part,");
        MeshData result = layout_;
        result.points.reserve(counts().vertices);
        result.corners.reserve(counts().corners);
        if (counts().corners != 3 * counts().faces) result.face_starts.reserve(counts().faces + 1);
        for (Attribute& attribute : result.attributes)
            attribute.values.reserve(counts()[attribute.domain] * std::size_t(attribute.width));
        for (std::size_t index = 0; index < meshes_.size(); ++index) {
            check_cancelled();
            add_members(meshes_[index].whole(), starts_[index], result);
            append_mesh(result, with_common_attributes(meshes_[index].whole()));
        }
        return result;
    }

    static Mesh streamed(const std::shared_ptr<const Merger>& merger);

private:
    const MeshCounts& counts() const { return starts_.back(); }

    /// The result has no groups.
    MeshData with_common_attributes(const MeshData& data) const {
        MeshData part{data.points, data.corners, data.face_starts, {}, {}};
        for (const Attribute& attribute : layout_.attributes) part.attributes.push_back(conformed(data, attribute));
        return part;
    }

    void add_members(const MeshData& source, const MeshCounts& before, MeshData& target) const {
        for (const Group& group : source.groups) {
            auto& members = target.groups[place_of_.at({group.name, group.domain})].members;
            for (const std::size_t member : group.members) members.push_back(before[group.domain] + member);
        }
    }

    /// Returns a chunk of one of the meshes or, if none is named, all of that mesh.
    MeshPart part(std::size_t index, std::optional<std::size_t> chunk) const {
        const std::shared_ptr<const MeshPart> source = chunk ? meshes_[index].chunk(*chunk).part : nullptr;
        const MeshData& data = source ? source->data : meshes_[index].whole();
        MeshPart part{with_common_attributes(data)};
        part.data.groups = layout_.groups;
        add_members(data, {}, part.data);
        if (source) part.borrowed = source->borrowed;
        for (VertexIndex& vertex : part.borrowed) vertex += VertexIndex(starts_[index].vertices);
        return part;
    }

    std::vector<Mesh> meshes_;
    MeshData layout_;
    std::vector<MeshCounts> starts_{1}; ///< This says where each mesh starts, and ends with the totals.
    std::map<std::pair<std::string, Domain>, std::size_t> place_of_; ///< Each group has a place in the layout.
};

Mesh Merger::streamed(const std::shared_ptr<const Merger>& merger) {
    std::vector<MeshCounts> counts;
    std::vector<std::pair<std::size_t, std::optional<std::size_t>>> sources;
    Extent extent;
    for (std::size_t index = 0; index < merger->meshes_.size(); ++index) {
        const Mesh& mesh = merger->meshes_[index];
        extent.add(mesh.extent());
        if (!is_worth_streaming(mesh)) {
            // A chunk's function must not wait for other chunks, so a small mesh is put together here.
            if (mesh.whole().points.empty()) continue;
            counts.push_back(mesh.counts());
            sources.emplace_back(index, std::nullopt);
            continue;
        }
        std::ranges::copy(chunk_counts(mesh), std::back_inserter(counts));
        for (std::size_t chunk = 0; chunk < mesh.chunk_count(); ++chunk) sources.emplace_back(index, chunk);
    }
    return Mesh::chunked(counts, extent, merger->layout_, [merger, sources](std::size_t chunk) {
        return merger->part(sources[chunk].first, sources[chunk].second);
    });
}

} // namespace

Mesh merge(const std::vector<Mesh>& meshes) {
    const auto merger = std::make_shared<const Merger>(meshes);
    return merger->can_stream() ? Merger::streamed(merger) : Mesh(merger->whole());
}

} // namespace voxflow::plugins::mesh
