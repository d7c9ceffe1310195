#include "mesh_writers.hpp"
#include "text.hpp"

#include <voxflow/error.hpp>

#include <cstring>
#include <numeric>
#include <set>

namespace voxflow::io {
namespace {

/// Binary records, into memory that is large enough.
struct BinaryOut {
    char* next;

    template <class T>
    void put(T value) {
        std::memcpy(next, &value, sizeof value);
        next += sizeof value;
    }
    void end_record() {}
};

struct TextOut {
    std::string text;

    template <class T>
    void put(T value) {
        append_number(text, value);
        text += ' ';
    }
    void end_record() { text.back() = '\n'; }
};

std::string_view ply_name(SampleType type) {
    switch (type) {
    case SampleType::uint8: return "uchar";
    case SampleType::int8: return "char";
    case SampleType::uint16: return "ushort";
    case SampleType::int16: return "short";
    case SampleType::uint32: return "uint";
    case SampleType::int32: return "int";
    case SampleType::float32: return "float";
    default: return "double";
    }
}

/// How an attribute is written.
struct Property {
    std::size_t attribute;
    SampleType type;
    double scale;
};

/// The usual names for what other programs know, and else the attribute's own, numbered if it is wide.
std::string property_name(const Attribute& attribute, int component) {
    const auto index = std::size_t(component);
    if (attribute.domain == Domain::corner)
        return attribute.name == "uv" ? "texcoord" : "corner_" + as_word(attribute.name);
    if (attribute.name == "normal" && attribute.width == 3) return std::array{"nx", "ny", "nz"}[index];
    if (attribute.name == "uv" && attribute.width == 2) return std::array{"s", "t"}[index];
    if (attribute.name == "color" && (attribute.width == 3 || attribute.width == 4))
        return std::array{"red", "green", "blue", "alpha"}[index];
    return attribute.width == 1 ? as_word(attribute.name) : fmt::format("{}_{}", as_word(attribute.name), component);
}

class PlyWriter {
public:
    PlyWriter(const Mesh& mesh, const MeshWriteOptions& options) : mesh_(mesh), options_(options) {
        const MeshCounts& counts = mesh.counts();
        long_lists_ = longest_list() > UINT8_MAX;
        header_ = fmt::format("ply\nformat {} 1.0\nelement vertex {}\n",
                              options.ascii ? "ascii" : "binary_little_endian", counts.vertices);
        for (const char* axis : {"x", "y", "z"})
            declare(Domain::vertex, options.doubles ? SampleType::float64 : SampleType::float32, axis);
        declare_extras(Domain::vertex);
        if (counts.faces > 0 || counts.vertices == 0) {
            names_.clear();
            header_ += fmt::format("element face {}\n", counts.faces);
            declare(Domain::corner, counts.vertices > INT32_MAX ? SampleType::uint32 : SampleType::int32,
                    "vertex_indices");
            declare_extras(Domain::corner);
            declare_extras(Domain::face);
        }
        header_ += "end_header\n";
    }

    void write(File& file) const {
        file.append(header_);
        if (!options_.ascii) return write_binary(file);
        for (const Domain domain : {Domain::vertex, Domain::face})
            append_in_order(file, mesh_.chunk_count(), [&](std::size_t index) {
                TextOut out;
                domain == Domain::vertex ? put_vertices(mesh_.chunk(index), out) : put_faces(mesh_.chunk(index), out);
                return std::move(out.text);
            });
    }

private:
    struct Element {
        std::size_t bytes = 0;
        std::vector<Property> properties;
        std::vector<std::size_t> groups;

        bool plain() const { return properties.empty() && groups.empty(); }
    };

    Element& element(Domain domain) { return elements_[std::size_t(domain)]; }
    const Element& element(Domain domain) const { return elements_[std::size_t(domain)]; }

    std::size_t longest_list() const {
        std::size_t corners = 3, width = 1;
        if (mesh_.counts().corners != 3 * mesh_.counts().faces)
            for (std::size_t index = 0; index < mesh_.chunk_count(); ++index) {
                const MeshChunk chunk = mesh_.chunk(index);
                for (std::size_t face = 0; face < chunk.data.face_count(); ++face)
                    corners = std::max(corners, chunk.data.face(face).size());
            }
        for (const Attribute& attribute : mesh_.layout().attributes)
            if (attribute.domain == Domain::corner) width = std::max(width, std::size_t(attribute.width));
        return corners * width;
    }

    void declare(Domain domain, SampleType type, std::string name, int width = 1) {
        while (!names_.insert(name).second) name += '_';
        const std::string_view list = domain != Domain::corner ? "" : long_lists_ ? "list int " : "list uchar ";
        header_ += fmt::format("property {}{} {}\n", list, ply_name(type), name);
        element(domain).bytes += size_of(type) * std::size_t(width);
        if (domain == Domain::corner) element(Domain::face).bytes += long_lists_ ? 4 : 1;
    }

    void declare_extras(Domain domain) {
        const MeshData& layout = mesh_.layout();
        for (std::size_t index = 0; index < layout.attributes.size(); ++index) {
            const Attribute& attribute = layout.attributes[index];
            if (attribute.domain != domain) continue;
            SampleType type = attribute.stored_as == SampleType::bit ? SampleType::uint8 : attribute.stored_as;
            if (size_of(type) == 8) type = SampleType::float64; // PLY has no 64-bit integers
            const bool scaled = attribute.name == "color" && (type == SampleType::uint8 || type == SampleType::uint16);
            element(domain).properties.push_back({index, type,
                                                  !scaled                     ? 1.0
                                                  : type == SampleType::uint8 ? 255.0
                                                                              : 65535.0});
            if (domain == Domain::corner) declare(domain, type, property_name(attribute, 0), attribute.width);
            else
                for (int component = 0; component < attribute.width; ++component)
                    declare(domain, type, property_name(attribute, component));
        }
        for (std::size_t index = 0; index < layout.groups.size(); ++index) {
            if (layout.groups[index].domain != domain) continue;
            element(domain).groups.push_back(index);
            declare(domain, SampleType::uint8, "group_" + as_word(layout.groups[index].name));
        }
    }

    template <class Out>
    static void put_values(std::span<const double> values, const Property& property, Out& out) {
        with_sample_type(property.type, [&]<class T>(T) {
            using Limits = std::numeric_limits<T>;
            for (const double value : values) {
                if constexpr (std::is_floating_point_v<T>) out.put(T(value));
                else
                    out.put(T(std::min(std::max(double(Limits::min()), std::round(value * property.scale)),
                                       double(Limits::max()))));
            }
        });
    }

    template <class Out>
    void put_extras(const MeshData& data, Domain domain, std::size_t index, Out& out) const {
        for (const Property& property : element(domain).properties)
            put_values(data.attributes[property.attribute][index], property, out);
        for (const std::size_t group : element(domain).groups)
            out.put(std::uint8_t(data.groups[group].members[index] != 0 ? 1 : 0));
    }

    template <class Out>
    void put_vertices(const MeshChunk& chunk, Out& out) const {
        const bool plain = element(Domain::vertex).plain();
        const auto put_all = [&]<class Real>(Real) {
            for (std::size_t vertex = 0, count = chunk.own_vertices(); vertex < count; ++vertex) {
                const Vec3 point = chunk.data.points[vertex];
                for (const double coordinate : {point.x, point.y, point.z}) out.put(Real(coordinate));
                if (!plain) put_extras(chunk.data, Domain::vertex, vertex, out);
                out.end_record();
            }
        };
        options_.doubles ? put_all(0.0) : put_all(0.0F);
    }

    template <class Out>
    void put_faces(const MeshChunk& chunk, Out& out) const {
        const MeshData& data = chunk.data;
        const auto put_count = [&](std::size_t count) {
            long_lists_ ? out.put(std::int32_t(count)) : out.put(std::uint8_t(count));
        };
        for (std::size_t face = 0; face < data.face_count(); ++face) {
            const auto corners = data.face(face);
            put_count(corners.size());
            for (const VertexIndex corner : corners) out.put(chunk.global(corner));
            for (const Property& property : element(Domain::corner).properties) {
                const Attribute& attribute = data.attributes[property.attribute];
                const std::span values(attribute[data.first_corner(face)].data(),
                                       corners.size() * std::size_t(attribute.width));
                put_count(values.size());
                put_values(values, property, out);
            }
            put_extras(data, Domain::face, face, out);
            out.end_record();
        }
    }

    /// What `put_faces` writes for bare triangles, several times faster.
    static void put_triangles(const MeshChunk& chunk, BinaryOut out) {
        std::vector<VertexIndex> numbers(chunk.data.points.size());
        std::iota(numbers.begin(), numbers.end(), VertexIndex(chunk.before.vertices));
        std::ranges::copy(chunk.borrowed, numbers.data() + chunk.own_vertices());
        const VertexIndex *global = numbers.data(), *corner = chunk.data.corners.data();
        for (const VertexIndex* end = corner + chunk.data.corners.size(); corner != end; corner += 3) {
            out.put(std::uint8_t{3});
            for (const VertexIndex vertex : {corner[0], corner[1], corner[2]}) out.put(global[vertex]);
        }
    }

    std::size_t bytes_of(const MeshCounts& counts) const {
        return counts.vertices * element(Domain::vertex).bytes + counts.faces * element(Domain::face).bytes +
               counts.corners * element(Domain::corner).bytes;
    }

    struct Records {
        std::unique_ptr<char[]> bytes; // NOLINT(*-c-arrays): a string would clear it first
        std::size_t vertex_bytes, face_bytes;
        MeshCounts before;
    };

    Records records_of(const MeshChunk& chunk) const {
        Records records{nullptr, bytes_of({chunk.own_vertices()}),
                        bytes_of({0, chunk.data.face_count(), chunk.data.corners.size()}), chunk.before};
        records.bytes.reset(new char[records.vertex_bytes + records.face_bytes]);
        BinaryOut out{records.bytes.get()};
        put_vertices(chunk, out);
        const bool bare = chunk.data.face_starts.empty() && element(Domain::face).plain() &&
                          element(Domain::corner).plain() && !long_lists_;
        bare ? put_triangles(chunk, out) : put_faces(chunk, out);
        return records;
    }

    /// Records have known sizes, so each chunk is made once, and goes to its places among the vertices and the faces.
    void write_binary(const File& file) const {
        file.reserve(header_.size() + bytes_of(mesh_.counts()));
        in_order(
            mesh_.chunk_count(), [&](std::size_t index) { return records_of(mesh_.chunk(index)); },
            [&](const Records& records) {
                const MeshCounts& before = records.before;
                file.write_at(header_.size() + bytes_of({before.vertices}),
                              {records.bytes.get(), records.vertex_bytes});
                file.write_at(header_.size() + bytes_of({mesh_.counts().vertices, before.faces, before.corners}),
                              {records.bytes.get() + records.vertex_bytes, records.face_bytes});
            });
    }

    const Mesh& mesh_;
    MeshWriteOptions options_;
    bool long_lists_ = false;
    std::string header_;
    std::set<std::string> names_;
    std::array<Element, 3> elements_;
};

} // namespace

void write_ply(const Mesh& mesh, File& file, const MeshWriteOptions& options) { PlyWriter(mesh, options).write(file); }

} // namespace voxflow::io
