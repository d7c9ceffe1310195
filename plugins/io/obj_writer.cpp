#include "mesh_writers.hpp"
#include "text.hpp"

#include <utility>

namespace voxflow::io {
namespace {

/// The attribute to write under a name: the one on corners, or else the one on vertices.
const Attribute* find(const MeshData& data, std::string_view name, int width) {
    for (const Domain domain : {Domain::corner, Domain::vertex})
        if (const Attribute* found = data.attribute(name, domain); found != nullptr && found->width == width)
            return found;
    return nullptr;
}

void append_values(std::string& text, std::span<const double> values, bool doubles) {
    for (const double value : values) {
        text += ' ';
        doubles ? append_number(text, value) : append_number(text, float(value));
    }
}

/// The `vt` and `vn` lines of the first `count` elements, for attributes in this domain.
void append_attributes(std::string& text, const MeshData& data, Domain domain, std::size_t count) {
    for (const auto& [keyword, attribute] :
         {std::pair("vt", find(data, "uv", 2)), std::pair("vn", find(data, "normal", 3))})
        for (std::size_t index = 0; attribute != nullptr && attribute->domain == domain && index < count; ++index) {
            text += keyword;
            append_values(text, (*attribute)[index], attribute->stored_as == SampleType::float64);
            text += '\n';
        }
}

std::string vertex_lines(const MeshChunk& chunk, bool doubles) {
    const MeshData& data = chunk.data;
    const Attribute* color = data.attribute("color", Domain::vertex);
    std::string text;
    for (std::size_t vertex = 0; vertex < chunk.own_vertices(); ++vertex) {
        text += 'v';
        append_values(text, std::array{data.points[vertex].x, data.points[vertex].y, data.points[vertex].z}, doubles);
        if (color != nullptr && color->width >= 3) append_values(text, (*color)[vertex].first(3), false);
        text += '\n';
    }
    append_attributes(text, data, Domain::vertex, chunk.own_vertices());
    return text;
}

/// Writes a `g` line whenever the groups change. `default` is the format's name for no group.
class GroupLines {
public:
    explicit GroupLines(const MeshData& data) : data_(data) {}

    std::string names_of(Domain domain, std::size_t element) const {
        std::string names;
        for (const Group& group : data_.groups)
            if (group.domain == domain && group.members[element] != 0) names += ' ' + as_word(group.name);
        return names;
    }

    void enter(const std::string& names, std::string& text) {
        if (!data_.groups.empty() && std::exchange(current_, names) != names)
            text += 'g' + (names.empty() ? " default" : names) + '\n';
    }

private:
    const MeshData& data_;
    std::optional<std::string> current_;
};

std::string element_lines(const MeshChunk& chunk) {
    const MeshData& data = chunk.data;
    std::string text;
    append_attributes(text, data, Domain::corner, data.corners.size());
    const Attribute *uv = find(data, "uv", 2), *normal = find(data, "normal", 3);
    GroupLines groups(data);
    for (std::size_t face = 0; face < data.face_count(); ++face) {
        groups.enter(groups.names_of(Domain::face, face), text);
        text += 'f';
        for (std::size_t corner = data.first_corner(face); corner < data.first_corner(face + 1); ++corner) {
            const std::size_t vertex = chunk.global(data.corners[corner]);
            const auto append_index = [&](const Attribute* attribute) {
                text += '/';
                if (attribute != nullptr)
                    append_number(text,
                                  1 + (attribute->domain == Domain::corner ? chunk.before.corners + corner : vertex));
            };
            text += ' ';
            append_number(text, 1 + vertex);
            if (uv != nullptr || normal != nullptr) append_index(uv);
            if (normal != nullptr) append_index(normal);
        }
        text += '\n';
    }
    for (std::size_t vertex = 0; !data.groups.empty() && vertex < chunk.own_vertices(); ++vertex) {
        const std::string names = groups.names_of(Domain::vertex, vertex);
        if (names.empty()) continue;
        groups.enter(names, text);
        text += "p " + std::to_string(1 + chunk.before.vertices + vertex) + '\n';
    }
    return text;
}

} // namespace

void write_obj(const Mesh& mesh, File& file, const MeshWriteOptions& options) {
    append_in_order(file, mesh.chunk_count(),
                    [&](std::size_t index) { return vertex_lines(mesh.chunk(index), options.doubles); });
    append_in_order(file, mesh.chunk_count(), [&](std::size_t index) { return element_lines(mesh.chunk(index)); });
}

} // namespace voxflow::io
