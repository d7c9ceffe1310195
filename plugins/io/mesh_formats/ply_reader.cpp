#include "io/mesh_formats/ply.hpp"

#include "io/codecs/text_reader.hpp"
#include "io/mesh_formats/columns.hpp"
#include "io/mesh_formats/ply_header.hpp"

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

class PlyReader {
public:
    explicit PlyReader(const MeshSource& source)
        : source_(source), file_(source.file), header_(PlyHeader::read(file_)), offset_(header_.length),
          swap_(header_.binary != std::endian::native) {}

    MeshData read() && {
        if (!header_.binary)
            text_.emplace(whole_file().substr(offset_), file_.name(), TextReader::Syntax{}, header_.lines + 1);
        std::vector<Target> of_vertices, of_faces;
        std::size_t faces = 0;
        for (const PlyElement& element : header_.elements) {
            const bool is_vertex = same_word(element.name, "vertex") && of_vertices.empty();
            const bool is_face = same_word(element.name, "face") && of_faces.empty();
            std::vector<Target> targets = targets_for(element, is_vertex, is_face);
            if (element.count > 0 && !targets.empty()) read_element(element, targets);
            if (is_face) faces = element.count;
            if (is_vertex) of_vertices = std::move(targets);
            else if (is_face) of_faces = std::move(targets);
            else if (element.count > 0)
                source_.warn(fmt::format("{}: the element \"{}\" was left out", file_.name(), element.name));
        }
        if (text_ && !header_.elements.empty() && text_->has_more())
            text_->fail("the file holds more than its header declares");
        for (std::size_t vertex = 0; faces > 0 && vertex < mesh_.points.size(); ++vertex)
            if (!is_finite(mesh_.points[vertex]))
                throw Error("{}: vertex {} has a coordinate that is not finite", file_.name(), vertex);
        for (Target& target : of_faces)
            if (target.is_corners) take_faces(target, faces);
        add_attributes(of_vertices, Domain::vertex);
        add_attributes(of_faces, Domain::face);
        return faces > 0 ? without_short_faces() : without_gaps();
    }

private:
    std::string_view whole_file() {
        if (bytes_.empty()) bytes_ = read_bytes(file_);
        return bytes_;
    }

    std::vector<Target> targets_for(const PlyElement& element, bool vertices, bool faces) {
        std::vector<Target> targets;
        for (const PlyProperty& property : element.properties) targets.push_back({&property});
        const auto find = [&](bool list, std::string_view name, std::string_view other_name) {
            const auto found = std::ranges::find_if(targets, [&](const Target& target) {
                return target.property->count_type.has_value() == list &&
                       (same_word(target.property->name, name) || same_word(target.property->name, other_name));
            });
            if (found == targets.end())
                throw Error("{}: the element \"{}\" has no property \"{}\"", file_.name(), element.name, name);
            return found;
        };
        if (element.count == 0) return {};
        for (int axis = 0; vertices && axis < 3; ++axis) find(false, {&"xyz"[axis], 1}, "")->axis = axis;
        if (faces) find(true, "vertex_indices", "vertex_index")->is_corners = true;
        if (vertices) mesh_.points.resize(element.count);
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

    /// Divides the corners into faces, and checks that each corner names a vertex of the file.
    void take_faces(Target& target, std::size_t count) {
        for (std::size_t face = 0; (!target.starts.empty() || target.width != 3) && face <= count; ++face)
            mesh_.face_starts.push_back(target.start(face));
        VertexIndex last = 0;
        for (const VertexIndex corner : mesh_.corners) last = std::max(last, corner);
        for (std::size_t face = 0; last >= mesh_.points.size() && face < count; ++face)
            for (const VertexIndex vertex : mesh_.face(face))
                if (vertex >= mesh_.points.size())
                    throw Error("{}: face {} uses vertex {}, but the file has {}, counted from 0", file_.name(), face,
                                std::int32_t(vertex), mesh_.points.size());
    }

    void add_attributes(std::vector<Target>& targets, Domain domain) {
        std::vector<NamedColumn> columns;
        for (Target& target : targets) {
            if (target.is_corners || target.axis >= 0) continue;
            if (!target.property->count_type)
                columns.push_back({target.property->name, target.property->type, std::move(target.values)});
            else if (domain != Domain::face || !add_corner_attribute(target))
                source_.warn(fmt::format("{}: the list \"{}\" was left out", file_.name(), target.property->name));
        }
        add_columns(std::move(columns), domain, mesh_);
    }

    /// Turns a list property of the faces into a corner attribute. Returns false unless each face's list is empty or
    /// has the same number of values for each corner.
    bool add_corner_attribute(const Target& target) {
        std::string name = same_word(target.property->name, "texcoord") ? "uv" : target.property->name;
        if (name.starts_with("corner_")) name.erase(0, name.find('_') + 1);
        const SampleType type = target.property->type;
        const double full = name != "color"              ? 1
                            : type == SampleType::uint8  ? 255
                            : type == SampleType::uint16 ? 65535
                                                         : 1;
        Attribute attribute{name, Domain::corner, 0, type};
        for (std::size_t face = 0; face < mesh_.face_count(); ++face) {
            const std::size_t length = target.start(face + 1) - target.start(face), corners = mesh_.face(face).size();
            if (length == 0 || corners == 0) continue;
            if (attribute.width == 0) {
                if (length / corners > 16) return false;
                attribute.width = int(length / corners);
                attribute.values.resize(mesh_.corners.size() * std::size_t(attribute.width));
            }
            if (length != corners * std::size_t(attribute.width)) return false;
            for (std::size_t item = 0; item < length; ++item)
                attribute[mesh_.first_corner(face)].data()[item] = target.values[target.start(face) + item] / full;
        }
        if (mesh_.attribute(name, Domain::corner) != nullptr) return false;
        if (attribute.width > 0) mesh_.attributes.push_back(std::move(attribute));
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

} // namespace voxflow::plugins::io
