#include "io/mesh_formats/ply/ply.hpp"

#include "io/codecs/text.hpp"
#include "io/mesh_formats/ply/ply_groups.hpp"
#include "io/mesh_formats/ply/ply_header.hpp"
#include "io/mesh_formats/unit_comment.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/storage/shared_output.hpp>

#include <cstring>
#include <numeric>
#include <set>

namespace voxflow::plugins::io {
namespace {

/// Writes binary records into memory, which must be large enough.
struct BinaryOut {
    char* next;

    template <class T>
    void put(T value) {
        std::memcpy(next, &value, sizeof value);
        next += sizeof value;
    }
    void end_record() {}
};

/// Writes each record as a line of text.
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

/// A property tells which attribute is written as which type. Integers are multiplied by `scale` first.
struct Property {
    std::size_t attribute;
    SampleType type;
    double scale;
};

/// Returns the property name of an attribute's component. Attributes that other programs know get their usual names.
/// Any other keeps its own, with the component's number if it has several.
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
    PlyWriter(const Mesh& mesh, const MeshEncoding& encoding) : mesh_(mesh), encoding_(encoding) {
        const MeshCounts& counts = mesh.counts();
        long_lists_ = longest_list() > UINT8_MAX;
        header_ = fmt::format("ply\nformat {} 1.0\n", encoding.ascii ? "ascii" : "binary_little_endian");
        header_ += unit_comment("comment", mesh.unit());
        for (const Domain domain : {Domain::vertex, Domain::face}) {
            std::optional<NumberedSets>& sets = element(domain).sets;
            sets = NumberedSets::of(mesh, domain);
            if (sets) header_ += sets->comments();
        }
        header_ += fmt::format("element vertex {}\n", counts.vertices);
        for (const char* axis : {"x", "y", "z"})
            declare(Domain::vertex, encoding.doubles ? SampleType::float64 : SampleType::float32, axis);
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
        if (header_.size() > PlyHeader::max_bytes)
            throw Error("{}: the names of the mesh's {} groups and its attributes take more than the limit of 64 MiB "
                        "for a header; write OBJ",
                        file.name(), mesh_.layout().groups.size());
        file.append(header_);
        if (!encoding_.ascii) {
            write_binary(file);
            return;
        }
        for (const Domain domain : {Domain::vertex, Domain::face})
            append_in_order(file, mesh_.chunk_count(), [&](std::size_t index) {
                TextOut out;
                if (domain == Domain::vertex) put_vertices(mesh_.chunk(index), out);
                else put_faces(mesh_.chunk(index), out);
                return std::move(out.text);
            });
    }

private:
    /// This describes what is written for each vertex, face or corner. `bytes` is its size in a binary file.
    struct Element {
        std::size_t bytes = 0;
        std::vector<Property> properties;
        /// The groups are so many properties of their own, or else these sets.
        std::size_t groups = 0;
        std::optional<NumberedSets> sets;

        bool plain() const { return properties.empty() && groups == 0 && !sets; }
    };

    /// This holds what the elements of a chunk have for their groups: a flag for each group, or the number of a set.
    struct GroupValues {
        std::vector<std::uint8_t> flags;
        std::vector<std::int32_t> sets;
    };

    Element& element(Domain domain) { return elements_[std::size_t(domain)]; }
    const Element& element(Domain domain) const { return elements_[std::size_t(domain)]; }

    std::size_t longest_list() const {
        std::size_t corners = 3, width = 1;
        if (mesh_.counts().corners != 3 * mesh_.counts().faces)
            for (std::size_t index = 0; index < mesh_.chunk_count(); ++index) {
                const MeshChunk chunk = mesh_.chunk(index);
                for (std::size_t face = chunk.begin.faces; face < chunk.end.faces; ++face)
                    corners = std::max(corners, chunk.data().face(face).size());
            }
        for (const Attribute& attribute : mesh_.layout().attributes)
            if (attribute.domain == Domain::corner) width = std::max(width, std::size_t(attribute.width));
        return corners * width;
    }

    /// Adds a property to the header under a name that is still free. A property of the corners is a list on each face.
    void declare(Domain domain, SampleType type, std::string name, int width = 1) {
        while (!names_.insert(name).second) name += '_';
        const std::string_view list = domain != Domain::corner ? "" : long_lists_ ? "list int " : "list uchar ";
        header_ += fmt::format("property {}{} {}\n", list, ply_name(type), name);
        element(domain).bytes += size_of(type) * std::size_t(width);
        if (domain == Domain::corner) element(Domain::face).bytes += long_lists_ ? 4 : 1;
    }

    /// Declares the attributes and groups of a domain.
    void declare_extras(Domain domain) {
        const MeshData& layout = mesh_.layout();
        const bool has_sets = element(domain).sets.has_value();
        // The property of the sets comes last, but no attribute may take its name.
        if (has_sets) names_.emplace(set_property);
        for (std::size_t index = 0; index < layout.attributes.size(); ++index) {
            const Attribute& attribute = layout.attributes[index];
            if (attribute.domain != domain) continue;
            SampleType type = attribute.stored_as == SampleType::bit ? SampleType::uint8 : attribute.stored_as;
            // PLY has no 64-bit integers.
            if (size_of(type) == 8) type = SampleType::float64;
            const bool scaled = attribute.name == "color" && (type == SampleType::uint8 || type == SampleType::uint16);
            const double full_intensity = type == SampleType::uint8 ? 255 : 65535;
            element(domain).properties.push_back({index, type, scaled ? full_intensity : 1});
            if (domain == Domain::corner) declare(domain, type, property_name(attribute, 0), attribute.width);
            else
                for (int component = 0; component < attribute.width; ++component)
                    declare(domain, type, property_name(attribute, component));
        }
        if (has_sets) {
            names_.erase(std::string(set_property));
            declare(domain, SampleType::int32, std::string(set_property));
            return;
        }
        for (const Group& group : layout.groups) {
            if (group.domain != domain) continue;
            ++element(domain).groups;
            declare(domain, SampleType::uint8, "group_" + as_word(group.name));
        }
    }

    /// Returns a byte for each of a chunk's elements and each group, which is 1 if the element is a member.
    std::vector<std::uint8_t> group_flags(const MeshChunk& chunk, Domain domain) const {
        const std::size_t width = element(domain).groups;
        std::vector<std::uint8_t> flags(chunk.counts()[domain] * width);
        std::size_t column = 0;
        for (const Group& group : chunk.data().groups) {
            if (group.domain != domain) continue;
            for (const std::size_t member : chunk.members(group))
                flags[(member - chunk.begin[domain]) * width + column] = 1;
            ++column;
        }
        return flags;
    }

    GroupValues group_values(const MeshChunk& chunk, Domain domain) const {
        const std::optional<NumberedSets>& sets = element(domain).sets;
        return sets ? GroupValues{{}, sets->numbers_in(chunk)} : GroupValues{group_flags(chunk, domain), {}};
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
    void put_extras(const MeshChunk& chunk, Domain domain, std::size_t index, const GroupValues& groups,
                    Out& out) const {
        for (const Property& property : element(domain).properties)
            put_values(chunk.data().attributes[property.attribute][index], property, out);
        const std::size_t row = index - chunk.begin[domain], width = element(domain).groups;
        for (const std::uint8_t flag : std::span(groups.flags).subspan(row * width, width)) out.put(flag);
        if (!groups.sets.empty()) out.put(groups.sets[row]);
    }

    template <class Out>
    void put_vertices(const MeshChunk& chunk, Out& out) const {
        const GroupValues groups = group_values(chunk, Domain::vertex);
        const auto put_all = [&]<class Real>(Real, bool plain) {
            const Vec3* points = chunk.data().points.data();
            // A local writer can live in registers.
            Out own = std::move(out);
            for (std::size_t vertex = chunk.begin.vertices, end = chunk.end.vertices; vertex < end; ++vertex) {
                own.put(Real(points[vertex].x));
                own.put(Real(points[vertex].y));
                own.put(Real(points[vertex].z));
                if (!plain) put_extras(chunk, Domain::vertex, vertex, groups, own);
                own.end_record();
            }
            out = std::move(own);
        };
        if (encoding_.doubles) put_all(0.0, element(Domain::vertex).plain());
        else put_all(0.0F, element(Domain::vertex).plain());
    }

    template <class Out>
    void put_faces(const MeshChunk& chunk, Out& out) const {
        const MeshData& data = chunk.data();
        const GroupValues groups = group_values(chunk, Domain::face);
        const auto put_count = [&](std::size_t count) {
            if (long_lists_) out.put(std::int32_t(count));
            else out.put(std::uint8_t(count));
        };
        for (std::size_t face = chunk.begin.faces; face < chunk.end.faces; ++face) {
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
            put_extras(chunk, Domain::face, face, groups, out);
            out.end_record();
        }
    }

    /// Writes the same as `put_faces`, several times faster, for triangles without attributes and with one group at
    /// most.
    void put_triangles(const MeshChunk& chunk, BinaryOut out) const {
        const std::vector<std::uint8_t> groups = group_flags(chunk, Domain::face);
        const auto put_all = [&](auto global) {
            const std::uint8_t* flag = groups.empty() ? nullptr : groups.data();
            const VertexIndex* corner = chunk.data().corners.data() + chunk.begin.corners;
            for (const VertexIndex* end = corner + chunk.counts().corners; corner != end; corner += 3) {
                out.put(std::uint8_t{3});
                for (int index = 0; index < 3; ++index) out.put(global(corner[index]));
                if (flag != nullptr) out.put(*flag++);
            }
        };
        if (chunk.part->borrowed.empty()) {
            put_all([shift = chunk.global(0)](VertexIndex vertex) { return vertex + shift; });
            return;
        }
        std::vector<VertexIndex> numbers(chunk.data().points.size());
        std::iota(numbers.begin(), numbers.end(), VertexIndex(chunk.before.vertices));
        std::ranges::copy(chunk.part->borrowed, numbers.data() + chunk.end.vertices);
        put_all([table = numbers.data()](VertexIndex vertex) { return table[vertex]; });
    }

    std::size_t bytes_of(const MeshCounts& counts) const {
        return counts.vertices * element(Domain::vertex).bytes + counts.faces * element(Domain::face).bytes +
               counts.corners * element(Domain::corner).bytes;
    }

    /// These are the binary records of one chunk, first those of its vertices and then those of its faces.
    struct Records {
        /// This is a bare array, since a string would clear its bytes first.
        std::unique_ptr<char[]> bytes; // NOLINT(*-c-arrays)
        std::size_t vertex_bytes, face_bytes;
        MeshCounts before;
    };

    Records records_of(const MeshChunk& chunk) const {
        const MeshCounts counts = chunk.counts();
        Records records{nullptr, bytes_of({counts.vertices}), bytes_of({0, counts.faces, counts.corners}),
                        chunk.before};
        records.bytes.reset(new char[records.vertex_bytes + records.face_bytes]);
        BinaryOut out{records.bytes.get()};
        put_vertices(chunk, out);
        const bool bare = counts.faces > 0 && counts.corners == 3 * counts.faces &&
                          element(Domain::face).properties.empty() && element(Domain::face).groups <= 1 &&
                          !element(Domain::face).sets && element(Domain::corner).plain() && !long_lists_;
        if (bare) put_triangles(chunk, out);
        else put_faces(chunk, out);
        return records;
    }

    /// Records have known sizes, so each chunk is made once, and goes to its places among the vertices and the faces.
    void write_binary(const File& file) const {
        const FileParts parts{header_.size() + bytes_of(mesh_.counts()), mesh_.chunk_count(),
                              [&](std::size_t index) { return mesh_.place(index); }};
        write_shares(file, parts,
                     [&](const File& target, std::size_t begin, std::size_t end) { write_chunks(target, begin, end); });
    }

    void write_chunks(const File& file, std::size_t begin, std::size_t end) const {
        in_order(
            end - begin, [&](std::size_t index) { return records_of(mesh_.chunk(begin + index)); },
            [&](const Records& records) {
                const MeshCounts& before = records.before;
                file.write_at(header_.size() + bytes_of({before.vertices}),
                              {records.bytes.get(), records.vertex_bytes});
                file.write_at(header_.size() + bytes_of({mesh_.counts().vertices, before.faces, before.corners}),
                              {records.bytes.get() + records.vertex_bytes, records.face_bytes});
            });
    }

    const Mesh& mesh_;
    MeshEncoding encoding_;
    /// Some list may have over 255 values, so the counts of lists are ints and not bytes.
    bool long_lists_ = false;
    std::string header_;
    std::set<std::string> names_;
    std::array<Element, 3> elements_;
};

} // namespace

void write_ply(const Mesh& mesh, File& file, const MeshEncoding& encoding) { PlyWriter(mesh, encoding).write(file); }

MeshFormat ply_format() {
    MeshFormat format = format_with({.read = read_ply,
                                     .write = write_ply,
                                     .form = MeshAbilities::Form::either,
                                     .expected_on_vertices = {"normal", "color"}});
    format.read_header = read_ply_header;
    format.writes_shares = [](const std::filesystem::path&, const MeshWriteOptions& options) { return !options.ascii; };
    return format;
}

} // namespace voxflow::plugins::io
