#include "io/mesh_formats/ply/ply.hpp"

#include "io/codecs/text_reader.hpp"
#include "io/mesh_formats/columns.hpp"
#include "io/mesh_formats/ply/ply_faces.hpp"
#include "io/mesh_formats/ply/ply_groups.hpp"
#include "io/mesh_formats/ply/ply_header.hpp"
#include "io/mesh_formats/unit_comment.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/mesh_builder.hpp>

#include <atomic>
#include <cstring>
#include <utility>

namespace voxflow::plugins::io {
namespace {

template <class T>
T load(const char* bytes, bool swap) {
    std::array<char, sizeof(T)> copy{};
    std::memcpy(copy.data(), bytes, sizeof(T));
    if (swap) std::ranges::reverse(copy);
    return std::bit_cast<T>(copy);
}

/// Converts a value to a vertex index. A value that is no index becomes one that no mesh has.
template <class T>
VertexIndex as_index(T value) {
    if constexpr (std::is_integral_v<T> && sizeof(T) <= 4) return VertexIndex(std::int64_t{value});
    else
        return double(value) >= 0 && double(value) < UINT32_MAX && double(value) == std::trunc(double(value))
                   ? VertexIndex(value)
                   : UINT32_MAX;
}

/// A target tells where a property's values go: to one coordinate of the points, to the corners, or else to `values`.
struct Target {
    const PlyProperty* property;
    int axis = -1;
    bool is_corners = false;
    std::vector<double> values = {};
    /// This holds the start of each record's list and then the end of the last. It is empty if all lists are `width`
    /// long.
    std::vector<std::size_t> starts = {};
    std::size_t width = 1;

    std::size_t start(std::size_t record) const { return starts.empty() ? record * width : starts[record]; }
};

enum class Role { vertices, faces, strips, none };

bool lists_vertices(const PlyProperty& property) {
    return property.count_type &&
           (same_word(property.name, "vertex_indices") || same_word(property.name, "vertex_index"));
}

/// Holds an element of faces or strips as it was read.
struct FaceElement {
    const PlyElement* element;
    Role role;
    std::vector<Target> targets;
    std::vector<VertexIndex> corners;
};

/// Returns the values that the corners of triangles take from a list with the same number of them for each index of the
/// strips. Returns nothing for any other list.
std::optional<Target> on_strip_corners(const Target& list, const Target& indices, std::size_t records,
                                       const std::vector<CornerTriangle>& triangles) {
    const std::size_t width = indices.values.empty() ? 0 : list.values.size() / indices.values.size();
    for (std::size_t record = 0; record <= records; ++record)
        if (list.start(record) != width * indices.start(record)) return std::nullopt;
    Target result{.property = list.property, .width = 3 * width};
    for (const CornerTriangle& triangle : triangles)
        for (const std::size_t index : triangle)
            for (std::size_t part = 0; part < width; ++part) result.values.push_back(list.values[index * width + part]);
    return result;
}

class PlyReader {
public:
    explicit PlyReader(const MeshSource& source)
        : source_(source), file_(source.file), header_(PlyHeader::read(file_)), offset_(header_.length),
          swap_(header_.binary != std::endian::native) {}

    MeshData read() && {
        if (!header_.binary)
            text_.emplace(whole_file().substr(offset_), file_.name(), TextReader::Syntax{}, header_.lines + 1);
        std::vector<Target> of_vertices;
        std::vector<FaceElement> of_faces;
        for (const PlyElement& element : header_.elements) {
            if (element.count == 0) continue;
            const Role role = role_of(element);
            std::vector<Target> targets = targets_for(element, role);
            if (!targets.empty()) read_element(element, targets);
            if (role == Role::vertices) of_vertices = std::move(targets);
            else if (role != Role::none)
                of_faces.push_back({&element, role, std::move(targets), std::exchange(mesh_.corners, {})});
            else source_.warn(fmt::format("{}: the element \"{}\" was left out", file_.name(), element.name));
        }
        if (text_ && !header_.elements.empty() && text_->has_more())
            text_->fail("the file holds more than its header declares");
        for (std::size_t vertex = 0; !of_faces.empty() && vertex < mesh_.points.size(); ++vertex)
            if (!is_finite(mesh_.points[vertex]))
                throw Error("{}: vertex {} has a coordinate that is not finite", file_.name(), vertex);
        add_attributes(of_vertices, Domain::vertex, mesh_);
        for (FaceElement& faces : of_faces) add_faces(faces);
        for (const Domain domain : {Domain::vertex, Domain::face}) restore_groups(header_.comments, domain, mesh_);
        for (const std::string& comment : header_.comments)
            if (const LengthUnit unit = unit_in_comment(comment); unit != LengthUnit::none) source_.set_unit(unit);
        const auto names_a_texture = [](const std::string& comment) { return comment.starts_with("TextureFile"); };
        if (std::ranges::any_of(header_.comments, names_a_texture)) source_.warn_of_lost_looks("textures");
        return of_faces.empty() ? without_gaps() : without_short_faces();
    }

private:
    Role role_of(const PlyElement& element) const {
        if (same_word(element.name, "vertex") && mesh_.points.empty()) return Role::vertices;
        if (same_word(element.name, "face")) return Role::faces;
        return same_word(element.name, "tristrips") ? Role::strips : Role::none;
    }

    std::string_view whole_file() {
        if (bytes_.empty()) bytes_ = read_bytes(file_);
        return bytes_;
    }

    std::vector<Target> targets_for(const PlyElement& element, Role role) {
        std::vector<Target> targets;
        for (const PlyProperty& property : element.properties) targets.push_back({&property});
        const auto find = [&](std::string_view name, const auto& fits) {
            const auto found = std::ranges::find_if(targets, [&](const Target& one) { return fits(*one.property); });
            if (found == targets.end())
                throw Error("{}: the element \"{}\" has no property \"{}\"", file_.name(), element.name, name);
            return found;
        };
        for (int axis = 0; role == Role::vertices && axis < 3; ++axis) {
            const std::string_view name(&"xyz"[axis], 1);
            find(name, [&](const PlyProperty& one) { return !one.count_type && same_word(one.name, name); })->axis =
                axis;
        }
        // The indices of strips are read as plain values, since not all of them name a vertex.
        if (role == Role::faces || role == Role::strips)
            find("vertex_indices", lists_vertices)->is_corners = role == Role::faces;
        if (role == Role::vertices) mesh_.points.resize(element.count);
        return targets;
    }

    void read_element(const PlyElement& element, std::vector<Target>& targets) {
        if (!text_ && read_alike_records(element, targets)) return;
        read_records(element, targets);
    }

    /// Returns the size of the first binary record, or zero if the file ends before one of its lists' counts. Also
    /// finds where each property's values lie in the record, and how long each list is.
    std::size_t measure_record(std::vector<Target>& targets, std::vector<std::size_t>& places) const {
        std::size_t size = 0;
        for (Target& target : targets) {
            if (const auto count_type = target.property->count_type) {
                std::array<char, 8> bytes{};
                if (offset_ + size + size_of(*count_type) > file_.size()) return 0;
                file_.read_at(offset_ + size, std::as_writable_bytes(std::span(bytes).first(size_of(*count_type))));
                target.width =
                    with_sample_type(*count_type, [&]<class T>(T) { return as_index(load<T>(bytes.data(), swap_)); });
                size += size_of(*count_type);
            }
            places.push_back(size);
            size += target.width * size_of(target.property->type);
        }
        return size;
    }

    /// Reads binary records on all threads, in the usual case that each list is as long in every record as in the
    /// first. Returns false if that is not so.
    bool read_alike_records(const PlyElement& element, std::vector<Target>& targets) {
        std::vector<std::size_t> places;
        const std::size_t size = measure_record(targets, places);
        if (size == 0 || double(size) * double(element.count) > double(file_.size() - offset_)) return false;
        for (Target& target : targets) {
            if (target.is_corners) mesh_.corners.resize(element.count * target.width);
            else if (target.axis < 0) target.values.resize(element.count * target.width);
        }
        std::atomic<bool> alike = true;
        parallel_ranges(element.count, 1 + (256 << 10) / size, [&](std::size_t begin, std::size_t end) {
            if (!alike) return;
            std::vector<char> records((end - begin) * size);
            file_.read_at(offset_ + begin * size, std::as_writable_bytes(std::span(records)));
            for (std::size_t index = 0; index < targets.size(); ++index)
                if (!decode(records.data() + places[index], size, begin, end, targets[index])) alike = false;
        });
        if (alike) offset_ += size * element.count;
        return alike;
    }

    /// Decodes one property of the records from `begin` to before `end`, which lie `stride` bytes apart. Returns false
    /// if it is a list of another length than expected.
    bool decode(const char* first, std::size_t stride, std::size_t begin, std::size_t end, Target& target) {
        const std::size_t width = target.width, count = end - begin;
        const bool swap = swap_;
        bool alike = true;
        if (const auto count_type = target.property->count_type)
            with_sample_type(*count_type, [&]<class T>(T) {
                std::size_t differences = 0;
                for (std::size_t record = 0; record < count; ++record)
                    differences |= as_index(load<T>(first + record * stride - sizeof(T), swap)) ^ width;
                alike = differences == 0;
            });
        with_sample_type(target.property->type, [&]<class T>(T) {
            const auto for_each_value = [=](auto store) {
                for (std::size_t item = 0; item < width; ++item)
                    for (std::size_t record = 0; record < count; ++record)
                        store((begin + record) * width + item,
                              load<T>(first + record * stride + item * sizeof(T), swap));
            };
            if (target.is_corners)
                for_each_value(
                    [to = mesh_.corners.data()](std::size_t index, T value) { to[index] = as_index(value); });
            else if (target.axis < 0)
                for_each_value([to = target.values.data()](std::size_t index, T value) { to[index] = double(value); });
            else
                for_each_value([to = mesh_.points.data(),
                                part = std::array{&Vec3::x, &Vec3::y, &Vec3::z}[std::size_t(target.axis)]](
                                   std::size_t index, T value) { to[index].*part = double(value); });
        });
        return alike;
    }

    double next_value(SampleType type, bool finite) {
        if (text_) return finite ? text_->number(text_->any_word()) : text_->any_number(text_->any_word());
        const std::string_view bytes = whole_file();
        if (offset_ + size_of(type) > bytes.size())
            throw Error("{}: the file ends early, at byte {}", file_.name(), bytes.size());
        return with_sample_type(type, [&]<class T>(T) {
            const T value = load<T>(&bytes[offset_], swap_);
            offset_ += sizeof(T);
            return double(value);
        });
    }

    /// Reads records value by value, which works for text and for lists of any length.
    void read_records(const PlyElement& element, std::vector<Target>& targets) {
        for (Target& target : targets) {
            if (target.is_corners) mesh_.corners.clear();
            target.values.clear();
            if (target.property->count_type) target.starts = {0};
        }
        for (std::size_t record = 0; record < element.count; ++record) {
            if (record % (1 << 16) == 0) check_cancelled();
            for (Target& target : targets) {
                const PlyProperty& property = *target.property;
                const std::size_t length = property.count_type ? as_index(next_value(*property.count_type, true)) : 1;
                for (std::size_t item = 0; item < length; ++item) {
                    const double value = next_value(property.type, target.is_corners);
                    if (target.is_corners) mesh_.corners.push_back(as_index(value));
                    else if (target.axis >= 0) mesh_.points[record][target.axis] = value;
                    else target.values.push_back(value);
                }
                if (property.count_type) target.starts.push_back(target.starts.back() + length);
            }
        }
    }

    void add_faces(FaceElement& read) {
        MeshData faces;
        faces.corners = std::move(read.corners);
        const Target& indices =
            *std::ranges::find_if(read.targets, [](const Target& target) { return lists_vertices(*target.property); });
        if (read.role == Role::strips) read.targets = cut_strips(read, indices, faces);
        else if (!indices.starts.empty() || indices.width != 3)
            for (std::size_t face = 0; face <= read.element->count; ++face)
                faces.face_starts.push_back(indices.start(face));
        check_corners(faces);
        add_attributes(read.targets, Domain::face, faces);
        append_faces(mesh_, std::move(faces));
    }

    /// Adds the triangles of strips to `faces`, and returns the strips' other properties as those of the triangles.
    std::vector<Target> cut_strips(const FaceElement& strips, const Target& indices, MeshData& faces) const {
        // A type without a sign holds -1 as its greatest value.
        const double greatest =
            with_sample_type(indices.property->type, []<class T>(T) { return double(static_cast<T>(-1)); });
        const double restart = greatest >= double(mesh_.points.size()) ? greatest : -1;
        std::vector<CornerTriangle> triangles;
        std::vector<std::size_t> ends;
        for (std::size_t record = 0; record < strips.element->count; ++record) {
            add_strip_triangles(indices.values, indices.start(record), indices.start(record + 1), restart, triangles);
            ends.push_back(triangles.size());
        }
        for (const CornerTriangle& triangle : triangles)
            for (const std::size_t index : triangle) faces.corners.push_back(as_index(indices.values[index]));
        std::vector<Target> targets;
        for (const Target& target : strips.targets) {
            if (&target == &indices) continue;
            if (!target.property->count_type) {
                std::vector<double>& values = targets.emplace_back(Target{target.property}).values;
                for (std::size_t record = 0; record < ends.size(); ++record)
                    values.resize(ends[record], target.values[record]);
            } else if (auto list = on_strip_corners(target, indices, ends.size(), triangles)) {
                targets.push_back(std::move(*list));
            } else {
                warn_of_list(target);
            }
        }
        return targets;
    }

    /// Throws unless each corner names a vertex of the file.
    void check_corners(const MeshData& faces) const {
        VertexIndex last = 0;
        for (const VertexIndex corner : faces.corners) last = std::max(last, corner);
        for (std::size_t face = 0; last >= mesh_.points.size() && face < faces.face_count(); ++face)
            for (const VertexIndex vertex : faces.face(face))
                if (vertex >= mesh_.points.size())
                    throw Error("{}: face {} uses vertex {}, but the file has {}, counted from 0", file_.name(),
                                mesh_.face_count() + face, std::int32_t(vertex), mesh_.points.size());
    }

    void warn_of_list(const Target& target) const {
        source_.warn(fmt::format("{}: the list \"{}\" was left out", file_.name(), target.property->name));
    }

    void add_attributes(std::vector<Target>& targets, Domain domain, MeshData& mesh) const {
        std::vector<NamedColumn> columns;
        for (Target& target : targets) {
            if (target.is_corners || target.axis >= 0) continue;
            if (!target.property->count_type)
                columns.push_back({target.property->name, target.property->type, std::move(target.values)});
            else if (domain != Domain::face || !add_corner_attribute(target, mesh)) warn_of_list(target);
        }
        add_columns(std::move(columns), domain, mesh);
    }

    /// Turns a list property of the faces into a corner attribute. Returns false unless each face's list is empty or
    /// has the same number of values for each corner.
    static bool add_corner_attribute(const Target& target, MeshData& mesh) {
        std::string name = same_word(target.property->name, "texcoord") ? "uv" : target.property->name;
        if (name.starts_with("corner_")) name.erase(0, name.find('_') + 1);
        const SampleType type = target.property->type;
        const double full = name != "color"              ? 1
                            : type == SampleType::uint8  ? 255
                            : type == SampleType::uint16 ? 65535
                                                         : 1;
        Attribute attribute{name, Domain::corner, 0, type};
        for (std::size_t face = 0; face < mesh.face_count(); ++face) {
            const std::size_t length = target.start(face + 1) - target.start(face), corners = mesh.face(face).size();
            if (length == 0 || corners == 0) continue;
            if (attribute.width == 0) {
                if (length / corners > 16) return false;
                attribute.width = int(length / corners);
                attribute.values.resize(mesh.corners.size() * std::size_t(attribute.width));
            }
            if (length != corners * std::size_t(attribute.width)) return false;
            for (std::size_t item = 0; item < length; ++item)
                attribute[mesh.first_corner(face)].data()[item] = target.values[target.start(face) + item] / full;
        }
        if (mesh.attribute(name, Domain::corner) != nullptr) return false;
        if (attribute.width > 0) mesh.attributes.push_back(std::move(attribute));
        return true;
    }

    /// Returns the point cloud without the points that are not finite. A depth camera gives NaN where it saw nothing.
    MeshData without_gaps() {
        const auto gaps = std::ranges::count_if(mesh_.points, [](Vec3 point) { return !is_finite(point); });
        if (gaps == 0) return std::move(mesh_);
        source_.warn(fmt::format("{}: {} points that are not finite were left out", file_.name(), gaps));
        MeshBuilder builder(mesh_);
        for (std::size_t vertex = 0; vertex < mesh_.points.size(); ++vertex)
            if (is_finite(mesh_.points[vertex])) builder.copy_vertex(vertex);
        return std::move(builder).finish();
    }

    MeshData without_short_faces() {
        std::size_t ignored = 0;
        for (std::size_t face = 0; !mesh_.face_starts.empty() && face < mesh_.face_count(); ++face)
            ignored += mesh_.face(face).size() < 3 ? 1 : 0;
        if (ignored == 0) return std::move(mesh_);
        source_.warn(fmt::format("{}: {} faces of fewer than 3 corners were left out", file_.name(), ignored));
        MeshBuilder builder(mesh_);
        for (std::size_t vertex = 0; vertex < mesh_.points.size(); ++vertex) builder.copy_vertex(vertex);
        for (std::size_t face = 0; face < mesh_.face_count(); ++face)
            if (mesh_.face(face).size() >= 3) builder.copy_face(face, std::identity{});
        return std::move(builder).finish();
    }

    const MeshSource& source_;
    const File& file_;
    PlyHeader header_;
    std::size_t offset_;
    bool swap_;
    std::string bytes_;
    std::optional<TextReader> text_;
    MeshData mesh_;
};

} // namespace

MeshData read_ply(const MeshSource& source) { return PlyReader(source).read(); }

std::optional<MeshHeader> read_ply_header(const File& file) {
    const PlyHeader header = PlyHeader::read(file);
    MeshHeader result{};
    for (const PlyElement& element : header.elements) {
        if (same_word(element.name, "tristrips")) return std::nullopt;
        if (same_word(element.name, "vertex")) result.vertices = element.count;
        if (same_word(element.name, "face")) result.faces = element.count;
    }
    for (const std::string& comment : header.comments)
        if (const LengthUnit unit = unit_in_comment(comment); unit != LengthUnit::none) result.unit = unit;
    return result;
}

} // namespace voxflow::plugins::io
