#include "io/mesh_formats/gltf/gltf.hpp"
#include "io/mesh_formats/obj.hpp"
#include "io/mesh_formats/off.hpp"
#include "io/mesh_formats/ply.hpp"
#include "io/mesh_formats/precision.hpp"
#include "io/mesh_formats/stl.hpp"
#include "io/mesh_formats/xyz.hpp"
#include "io/operators/operators.hpp"

#include <voxflow/mesh/attributes.hpp>
#include <voxflow/mesh/mesh_format.hpp>
#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::io {
namespace {

struct BuiltInFormat {
    enum class Form { text, either, binary };
    /// What it does for a mesh that floats would distort.
    enum class Range { doubles, floats_from_centre, floats };

    std::string_view suffix;
    MeshData (*read)(const MeshSource&);
    void (*write)(const Mesh&, File&, const MeshWriteOptions&);
    Form form;
    /// The attributes that it holds, as "name" and the first letter of their domain; empty for all, and for STL, of
    /// which nobody expects any.
    std::string_view keeps;
    Range range = Range::doubles;
};

/// A plugin's format for the file, if one can do `what`. It comes before a built-in one.
template <class Function>
const MeshFormat* offered_format(const Arguments& arguments, const std::filesystem::path& path,
                                 Function MeshFormat::*what) {
    const auto* format = arguments.format_of<MeshFormat>(path);
    return format != nullptr && format->*what ? format : nullptr;
}

const BuiltInFormat& built_in_format(const Arguments& arguments, const std::filesystem::path& path) {
    using Form = BuiltInFormat::Form;
    using Range = BuiltInFormat::Range;
    constexpr std::string_view gltf = "normal v, normal c, normal f, uv v, uv c, color v, color c, color f";
    static constexpr std::array<BuiltInFormat, 7> formats{
        {{".ply", read_ply, write_ply, Form::either, ""},
         {".obj", read_obj, write_obj, Form::text, "normal v, normal c, uv v, uv c, color v"},
         {".stl", read_stl, write_stl, Form::either, "", Range::floats},
         {".off", read_off, write_off, Form::text, "normal v, uv v, color v, color f"},
         {".xyz", read_xyz, write_xyz, Form::text, "normal v, color v"},
         {".gltf", read_gltf, write_gltf, Form::text, gltf, Range::floats_from_centre},
         {".glb", read_gltf, write_gltf, Form::binary, gltf, Range::floats_from_centre}}};
    std::string known;
    for (const BuiltInFormat& format : formats) {
        if (has_suffix(path, format.suffix)) return format;
        known += fmt::format("{}{}", known.empty() ? "" : ", ", format.suffix);
    }
    if (arguments.format_of<MeshFormat>(path) != nullptr)
        throw Error("{}: the plugin of this format cannot both read and write it", path.string());
    const std::string offered = arguments.suffixes_of<MeshFormat>();
    throw Error("{}: the name must end in one of {}{}{}", path.string(), known, offered.empty() ? "" : ", ", offered);
}

bool keeps(const BuiltInFormat& format, const Attribute& attribute) {
    return format.keeps.empty() ||
           fmt::format(" {},", format.keeps)
                   .find(fmt::format(" {} {},", attribute.name, "vfc"[int(attribute.domain)])) != std::string::npos;
}

/// Other programs find normals and colours only on the vertices of most formats, so they go there where they can.
Mesh suited_to(const BuiltInFormat& format, const Mesh& mesh) {
    const auto is_awkward = [&](const Attribute& one) {
        return one.domain == Domain::corner &&
               (!keeps(format, one) || (format.write == write_ply && (one.name == "normal" || one.name == "color")));
    };
    if (std::ranges::none_of(mesh.layout().attributes, is_awkward)) return mesh;
    MeshData data = mesh.whole();
    for (const Attribute& attribute : mesh.layout().attributes)
        if (is_awkward(attribute)) move_to_vertices(data, attribute.name);
    return Mesh(std::move(data));
}

} // namespace

void declare_read_mesh(Operator& op) {
    op.help("Read a mesh or a point cloud from an OBJ, PLY, STL, OFF, XYZ, glTF or GLB file.");
    auto path = op.param<InputPath>("path", "the file; its suffix tells the format");
    auto mesh = op.output<Mesh>("mesh", "its polygons, attributes and groups");
    op.check([=](const Arguments& arguments) {
        if (offered_format(arguments, arguments[path], &MeshFormat::read) == nullptr)
            built_in_format(arguments, arguments[path]);
    });
    op.run([=](Context& context) {
        if (const auto* format = offered_format(context, context[path], &MeshFormat::read))
            return context.set(mesh, format->read(context[path], context));
        const File file = File::open(context[path]);
        MeshData data = built_in_format(context, context[path])
                            .read({file, [&](std::string text) { context.warn(std::move(text)); },
                                   [&](const std::filesystem::path& other) { context.depends_on(other); }});
        if (data.points.empty()) context.warn(fmt::format("{}: the file holds no vertex", file.name()));
        try {
            context.set(mesh, Mesh(std::move(data)));
        } catch (const Error& error) {
            throw Error("{}: {}", file.name(), error.what());
        }
    });
}

void declare_write_mesh(Operator& op) {
    op.help("Write a mesh or a point cloud as PLY, OBJ, STL, OFF, XYZ, glTF or GLB.");
    auto mesh = op.input<Mesh>("mesh", "what to write");
    auto path = op.param<OutputPath>("path", "the file; its suffix tells the format");
    auto ascii = op.param<bool>("ascii", "write PLY or STL as text").or_default(false);
    auto precision = op.param<std::string>(
                           "precision", "of positions; auto is double in text, and in binary only where floats would "
                                        "move a vertex by over 1e-6 of the diagonal")
                         .one_of({"auto", "float", "double"})
                         .or_default("auto");
    op.check([=](const Arguments& arguments) {
        if (offered_format(arguments, arguments[path], &MeshFormat::write) != nullptr) return;
        const BuiltInFormat& format = built_in_format(arguments, arguments[path]);
        if (arguments[ascii] && format.form == BuiltInFormat::Form::binary)
            throw Error("{}: GLB is binary; for text, end the name in .gltf", arguments[path].string());
        const bool has_doubles = format.range == BuiltInFormat::Range::doubles ||
                                 (format.range == BuiltInFormat::Range::floats && arguments[ascii]);
        if (arguments[precision] == "double" && !has_doubles)
            throw Error("{}: this format holds only floats", arguments[path].string());
    });
    op.writes_shares(
        [=](const Arguments& arguments) { return has_suffix(arguments[path], ".ply") && !arguments[ascii]; });
    op.run([=](Context& context) {
        if (const auto* offered = offered_format(context, context[path], &MeshFormat::write))
            return offered->write(context[mesh], context[path], context);
        const BuiltInFormat& format = built_in_format(context, context[path]);
        const bool text = context[ascii] || format.form == BuiltInFormat::Form::text;
        const bool doubles =
            context[precision] == "auto" ? text || needs_doubles(context[mesh]) : context[precision] == "double";
        if (doubles && !text && format.range == BuiltInFormat::Range::floats)
            context.warn(
                fmt::format("{} holds floats, which move vertices by over 1e-6 of the mesh's diagonal; move the mesh "
                            "nearer to the origin, or write PLY",
                            context[path].string()));
        if (format.write == write_xyz && context[mesh].counts().faces > 0)
            context.warn(fmt::format("{} holds only the vertices, not the faces", context[path].string()));
        const Mesh suited = suited_to(format, context[mesh]);
        for (const Attribute& attribute : suited.layout().attributes)
            if (!keeps(format, attribute))
                context.warn(fmt::format("{} cannot hold the {} attribute \"{}\"; PLY can", context[path].string(),
                                         std::array{"vertex", "face", "corner"}[std::size_t(attribute.domain)],
                                         attribute.name));
        const bool has_floats = !doubles || format.range == BuiltInFormat::Range::floats_from_centre ||
                                (format.range == BuiltInFormat::Range::floats && !text);
        if (const Extent& box = suited.extent();
            has_floats && !box.empty() &&
            length(highest(-box.min, box.max)) > double(std::numeric_limits<float>::max()))
            throw Error("{}: the mesh's coordinates are too large for floats; write PLY in double precision",
                        context[path].string());
        format.write(suited, context.create(context[path]), {text, doubles});
    });
}

} // namespace voxflow::plugins::io
