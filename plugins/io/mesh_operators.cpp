#include "mesh_readers.hpp"
#include "mesh_writers.hpp"
#include "operators.hpp"

namespace voxflow::io {
namespace {

struct MeshFormat {
    enum class Form { text, either, binary };
    /// What it does for a mesh that floats would distort.
    enum class Range { doubles, floats_from_centre, floats };

    std::string_view suffix;
    MeshData (*read)(const MeshSource&);
    void (*write)(const Mesh&, File&, const MeshWriteOptions&);
    Form form;
    Range range = Range::doubles;
};

const MeshFormat& format_of(const std::filesystem::path& path) {
    using Form = MeshFormat::Form;
    using Range = MeshFormat::Range;
    static constexpr std::array<MeshFormat, 7> formats{
        {{".ply", read_ply, write_ply, Form::either},
         {".obj", read_obj, write_obj, Form::text},
         {".stl", read_stl, write_stl, Form::either, Range::floats},
         {".off", read_off, write_off, Form::text},
         {".xyz", read_xyz, write_xyz, Form::text},
         {".gltf", read_gltf, write_gltf, Form::text, Range::floats_from_centre},
         {".glb", read_gltf, write_gltf, Form::binary, Range::floats_from_centre}}};
    std::string known;
    for (const MeshFormat& format : formats) {
        if (has_suffix(path, format.suffix)) return format;
        known += fmt::format("{}{}", known.empty() ? "" : ", ", format.suffix);
    }
    throw Error("{}: the name must end in one of {}", path.string(), known);
}

} // namespace

void declare_read_mesh(Operator& op) {
    op.help("Read a mesh or a point cloud from an OBJ, PLY, STL, OFF, XYZ, glTF or GLB file.");
    auto path = op.param<InputPath>("path", "the file; its suffix tells the format");
    auto mesh = op.output<Mesh>("mesh", "its polygons, attributes and groups");
    op.check([=](const Arguments& arguments) { format_of(arguments[path]); });
    op.run([=](Context& context) {
        const File file = File::open(context[path]);
        MeshData data = format_of(context[path])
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
        const MeshFormat& format = format_of(arguments[path]);
        if (arguments[ascii] && format.form == MeshFormat::Form::binary)
            throw Error("{}: GLB is binary; for text, end the name in .gltf", arguments[path].string());
        const bool has_doubles = format.range == MeshFormat::Range::doubles ||
                                 (format.range == MeshFormat::Range::floats && arguments[ascii]);
        if (arguments[precision] == "double" && !has_doubles)
            throw Error("{}: this format holds only floats", arguments[path].string());
    });
    op.run([=](Context& context) {
        const MeshFormat& format = format_of(context[path]);
        const bool text = context[ascii] || format.form == MeshFormat::Form::text;
        const bool doubles =
            context[precision] == "auto" ? text || needs_doubles(context[mesh]) : context[precision] == "double";
        if (doubles && !text && format.range == MeshFormat::Range::floats)
            context.warn(
                fmt::format("{} holds floats, which move vertices by over 1e-6 of the mesh's diagonal; move the mesh "
                            "nearer to the origin, or write PLY",
                            context[path].string()));
        if (format.write == write_xyz && context[mesh].counts().faces > 0)
            context.warn(fmt::format("{} holds only the vertices, not the faces", context[path].string()));
        format.write(context[mesh], context.create(context[path]), {text, doubles});
    });
}

} // namespace voxflow::io
