#include "io/mesh_formats/off.hpp"

#include "io/codecs/text.hpp"
#include "io/codecs/text_reader.hpp"
#include "io/mesh_formats/finite_shading.hpp"
#include "io/mesh_formats/unit_comment.hpp"

namespace voxflow::plugins::io {
namespace {

/// Collects the colours of vertices or faces. A colour has three or four numbers, which are whole ones up to 255 or
/// else fractions. An element without a colour is white.
class Colors {
public:
    void add(std::size_t element, std::span<const double> numbers) {
        // A single number is an index into a palette, and is ignored.
        if (numbers.size() < 3) return;
        values_.resize(4 * element, -1);
        values_.insert(values_.end(), {numbers[0], numbers[1], numbers[2], numbers.size() > 3 ? numbers[3] : -1});
        bytes_ = bytes_ || *std::ranges::max_element(numbers) > 1.5;
    }

    void add_to(MeshData& mesh, Domain domain) {
        if (values_.empty()) return;
        values_.resize(4 * mesh.count(domain), -1);
        for (double& value : values_) value = value < 0 ? 1 : bytes_ ? value / 255 : value;
        mesh.attributes.push_back({"color", domain, 4, SampleType::uint8, std::move(values_)});
    }

private:
    /// Each element has four values, which are -1 where the file gives none.
    std::vector<double> values_;
    bool bytes_ = false;
};

class OffReader {
public:
    OffReader(std::string_view bytes, const MeshSource& source)
        : source_(source), text_(bytes, source.file.name(), {}) {
        source.set_unit(unit_in_outer_comments(bytes));
    }

    MeshData read() && {
        const std::int64_t vertices = text_.integer(read_keyword()), faces = text_.integer(text_.any_word());
        if (vertices < 0 || faces < 0 || double(vertices) * 6 + double(faces) * 4 > double(text_.bytes_left()) + 1)
            text_.fail("the header promises {} vertices and {} faces, which the file is too short for", vertices,
                       faces);
        for (std::int64_t vertex = 0; vertex < vertices; ++vertex) read_vertex();
        std::size_t ignored = 0;
        for (std::int64_t face = 0; face < faces; ++face)
            if (!read_face()) ++ignored;
        if (text_.next_line())
            source_.warn(fmt::format("{}:{}: this and later lines are more than the header counts, and were left out",
                                     source_.file.name(), text_.line_number()));
        if (ignored > 0)
            source_.warn(
                fmt::format("{}: {} faces of fewer than 3 corners were left out", source_.file.name(), ignored));
        vertex_colors_.add_to(mesh_, Domain::vertex);
        face_colors_.add_to(mesh_, Domain::face);
        if (has_normals_) mesh_.attributes.push_back(std::move(normals_));
        if (has_uvs_) mesh_.attributes.push_back(std::move(uvs_));
        return std::move(mesh_);
    }

private:
    /// Reads the optional keyword [ST][C][N]OFF and returns the word after it, which some files join to the keyword.
    std::string_view read_keyword() {
        const std::string_view first = text_.any_word();
        if (parse_integer(first)) return first;
        std::string_view word = first;
        const auto take = [&](std::string_view prefix) {
            if (!same_word(word.substr(0, prefix.size()), prefix)) return false;
            word.remove_prefix(prefix.size());
            return true;
        };
        has_uvs_ = take("ST");
        take("C");
        has_normals_ = take("N");
        take("C");
        if (!take("OFF")) text_.expected("OFF, COFF, NOFF or STOFF, of three dimensions", first);
        if (word.empty()) word = text_.any_word();
        if (same_word(word, "BINARY")) text_.fail("binary OFF is not supported");
        return word;
    }

    /// Reads the numbers in the rest of the line into `extras_`.
    void read_extras() {
        extras_.clear();
        while (!text_.line_is_over()) extras_.push_back(text_.number(text_.word()));
    }

    void read_vertex() {
        if (!text_.next_line()) text_.fail("the file ends among its vertices");
        mesh_.points.push_back(text_.point());
        for (int part = 0; has_normals_ && part < 3; ++part) normals_.values.push_back(text_.any_number(text_.word()));
        read_extras();
        if (has_uvs_ && extras_.size() < 2) text_.expected("two texture coordinates", "");
        if (has_uvs_) uvs_.values.insert(uvs_.values.end(), extras_.end() - 2, extras_.end());
        vertex_colors_.add(mesh_.points.size() - 1, std::span(extras_).first(extras_.size() - (has_uvs_ ? 2 : 0)));
    }

    /// Returns false if the face has fewer than three corners, and is therefore left out.
    bool read_face() {
        if (!text_.next_line()) text_.fail("the file ends among its faces");
        corners_.clear();
        for (std::int64_t left = text_.integer(text_.word()); left > 0; --left) {
            const std::int64_t vertex = text_.integer(text_.any_word());
            if (vertex < 0 || vertex >= std::ssize(mesh_.points))
                text_.fail("there is no vertex {}; the file has {}, counted from 0", vertex, mesh_.points.size());
            corners_.push_back(VertexIndex(vertex));
        }
        if (corners_.size() < 3) return false;
        read_extras();
        face_colors_.add(mesh_.face_count(), extras_);
        mesh_.add_face(corners_);
        return true;
    }

    const MeshSource& source_;
    TextReader text_;
    MeshData mesh_;
    bool has_normals_ = false, has_uvs_ = false;
    Attribute normals_{"normal", Domain::vertex, 3}, uvs_{"uv", Domain::vertex, 2};
    Colors vertex_colors_, face_colors_;
    std::vector<double> extras_;
    std::vector<VertexIndex> corners_;
};

/// Returns the attribute if the mesh has it and it is wide enough, and else null.
const Attribute* writable_attribute(const MeshData& data, std::string_view name, Domain domain, int least_width) {
    const Attribute* found = data.attribute(name, domain);
    return found != nullptr && found->width >= least_width ? found : nullptr;
}

void append_color(std::string& text, const Attribute* color, std::size_t element, FiniteShading& shading) {
    for (std::size_t part = 0; color != nullptr && part < 4; ++part) {
        text += ' ';
        append_number(text, color_byte(part < std::size_t(color->width) ? shading.value(*color, element, part) : 1));
    }
}

} // namespace

MeshData read_off(const MeshSource& source) { return OffReader(read_bytes(source.file), source).read(); }

void write_off(const Mesh& mesh, File& file, const MeshEncoding& encoding) {
    const auto letter = [&](std::string_view name, int width, const char* text) {
        return writable_attribute(mesh.layout(), name, Domain::vertex, width) != nullptr ? text : "";
    };
    file.append(fmt::format("{}{}{}OFF\n{} {} 0\n", letter("uv", 2, "ST"), letter("color", 3, "C"),
                            letter("normal", 3, "N"), mesh.counts().vertices, mesh.counts().faces));
    FiniteShading shading;
    append_in_order(file, mesh.chunk_count(), [&](std::size_t index) {
        const MeshChunk chunk = mesh.chunk(index);
        const MeshData& data = chunk.data();
        const Attribute *normal = writable_attribute(data, "normal", Domain::vertex, 3),
                        *color = writable_attribute(data, "color", Domain::vertex, 3),
                        *uv = writable_attribute(data, "uv", Domain::vertex, 2);
        std::string text, line;
        for (std::size_t vertex = chunk.begin.vertices; vertex < chunk.end.vertices; ++vertex) {
            line.clear();
            append_numbers(line, data.points[vertex], encoding.doubles);
            if (normal != nullptr) append_numbers(line, shading.values<3>(*normal, vertex), false);
            append_color(line, color, vertex, shading);
            if (uv != nullptr) append_numbers(line, shading.values<2>(*uv, vertex), false);
            text.append(line, 1); // This drops the space before the first number.
            text += '\n';
        }
        return text;
    });
    append_in_order(file, mesh.chunk_count(), [&](std::size_t index) {
        const MeshChunk chunk = mesh.chunk(index);
        const Attribute* color = writable_attribute(chunk.data(), "color", Domain::face, 3);
        std::string text;
        for (std::size_t face = chunk.begin.faces; face < chunk.end.faces; ++face) {
            append_number(text, chunk.data().face(face).size());
            for (const VertexIndex vertex : chunk.data().face(face)) {
                text += ' ';
                append_number(text, chunk.global(vertex));
            }
            append_color(text, color, face, shading);
            text += '\n';
        }
        return text;
    });
    // Some readers know no comments, but stop when they have what the header counts.
    file.append(unit_comment("#", mesh.unit()));
    shading.warn_if_replaced(file, encoding);
}

MeshFormat off_format() {
    using enum Domain;
    const std::vector<MeshAbilities::HeldAttribute> held{
        {"normal", {vertex}}, {"uv", {vertex}}, {"color", {vertex, face}}};
    return format_with({.read = read_off,
                        .write = write_off,
                        .form = MeshAbilities::Form::text,
                        .attributes = held,
                        .loses_groups = true});
}

} // namespace voxflow::plugins::io
