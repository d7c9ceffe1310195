#include "io/mesh_formats/obj.hpp"

#include "io/codecs/text.hpp"
#include "io/mesh_formats/finite_shading.hpp"
#include "io/mesh_formats/unit_comment.hpp"

#include <voxflow/mesh/attributes.hpp>

#include <optional>

namespace voxflow::plugins::io {
namespace {

/// Returns the attribute to write under a name, which is the one on corners or else the one on vertices, or null.
const Attribute* find_attribute(const MeshData& data, std::string_view name, int width) {
    for (const Domain domain : {Domain::corner, Domain::vertex})
        if (const Attribute* found = data.attribute(name, domain); found != nullptr && found->width == width)
            return found;
    return nullptr;
}

/// Appends the `vt` and `vn` lines of a chunk, for those of the two attributes that are in this domain.
void append_attributes(std::string& text, const MeshChunk& chunk, Domain domain, FiniteShading& shading) {
    for (const auto& [keyword, attribute] : {std::pair("vt", find_attribute(chunk.data(), "uv", 2)),
                                             std::pair("vn", find_attribute(chunk.data(), "normal", 3))})
        for (std::size_t index = chunk.begin[domain];
             attribute != nullptr && attribute->domain == domain && index < chunk.end[domain]; ++index) {
            text += keyword;
            const bool doubles = attribute->stored_as == SampleType::float64;
            if (attribute->width == 2) append_numbers(text, shading.values<2>(*attribute, index), doubles);
            else append_numbers(text, shading.values<3>(*attribute, index), doubles);
            text += '\n';
        }
}

std::string vertex_lines(const MeshChunk& chunk, bool doubles, FiniteShading& shading) {
    const MeshData& data = chunk.data();
    const Attribute* color = data.attribute("color", Domain::vertex);
    std::string text;
    for (std::size_t vertex = chunk.begin.vertices; vertex < chunk.end.vertices; ++vertex) {
        text += 'v';
        append_numbers(text, data.points[vertex], doubles);
        if (color != nullptr && color->width >= 3) append_numbers(text, shading.values<3>(*color, vertex), false);
        text += '\n';
    }
    append_attributes(text, chunk, Domain::vertex, shading);
    return text;
}

/// Writes a `g` line whenever the groups change. `default` is the format's name for no group.
class GroupLines {
public:
    GroupLines(const MeshChunk& chunk, Domain domain) : data_(chunk.data()), memberships_(chunk, domain) {}

    bool is_grouped(std::size_t element) const { return memberships_.set_of(element) != 0; }

    void enter(std::size_t element, std::string& text) {
        if (data_.groups.empty() || current_ == memberships_.set_of(element)) return;
        current_ = memberships_.set_of(element);
        text += is_grouped(element) ? "g" : "g default";
        for (const std::size_t group : memberships_.groups_in(*current_))
            text += ' ' + as_word(data_.groups[group].name);
        text += '\n';
    }

private:
    const MeshData& data_;
    Memberships memberships_;
    std::optional<std::uint32_t> current_;
};

std::string element_lines(const MeshChunk& chunk, FiniteShading& shading) {
    const MeshData& data = chunk.data();
    std::string text;
    append_attributes(text, chunk, Domain::corner, shading);
    const Attribute *uv = find_attribute(data, "uv", 2), *normal = find_attribute(data, "normal", 3);
    GroupLines faces(chunk, Domain::face), points(chunk, Domain::vertex);
    for (std::size_t face = chunk.begin.faces; face < chunk.end.faces; ++face) {
        faces.enter(face, text);
        text += 'f';
        for (std::size_t corner = data.first_corner(face); corner < data.first_corner(face + 1); ++corner) {
            const std::size_t vertex = chunk.global(data.corners[corner]),
                              own = chunk.before.corners + corner - chunk.begin.corners;
            const auto append_index = [&](const Attribute* attribute) {
                text += '/';
                if (attribute != nullptr) append_number(text, 1 + (attribute->domain == Domain::corner ? own : vertex));
            };
            text += ' ';
            append_number(text, 1 + vertex);
            if (uv != nullptr || normal != nullptr) append_index(uv);
            if (normal != nullptr) append_index(normal);
        }
        text += '\n';
    }
    for (std::size_t vertex = chunk.begin.vertices; vertex < chunk.end.vertices; ++vertex) {
        if (!points.is_grouped(vertex)) continue;
        points.enter(vertex, text);
        text += "p " + std::to_string(std::size_t{1} + chunk.global(VertexIndex(vertex))) + '\n';
    }
    return text;
}

} // namespace

void write_obj(const Mesh& mesh, File& file, const MeshEncoding& encoding) {
    file.append(unit_comment("#", mesh.unit()));
    FiniteShading shading;
    append_in_order(file, mesh.chunk_count(),
                    [&](std::size_t index) { return vertex_lines(mesh.chunk(index), encoding.doubles, shading); });
    append_in_order(file, mesh.chunk_count(),
                    [&](std::size_t index) { return element_lines(mesh.chunk(index), shading); });
    shading.warn_if_replaced(file, encoding);
}

MeshFormat obj_format() {
    using enum Domain;
    const std::vector<MeshAbilities::HeldAttribute> held{
        {"normal", {vertex, corner}}, {"uv", {vertex, corner}}, {"color", {vertex}}};
    return format_with({.read = read_obj, .write = write_obj, .form = MeshAbilities::Form::text, .attributes = held});
}

} // namespace voxflow::plugins::io
