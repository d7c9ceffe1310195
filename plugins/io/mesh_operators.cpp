#include "mesh_writers.hpp"
#include "operators.hpp"

namespace voxflow::io {
namespace {

struct MeshWriter {
    std::string_view suffix;
    void (*write)(const Mesh&, File&, const MeshWriteOptions&);
    bool always_text, binary_has_doubles;
};

const MeshWriter& writer_for(const std::filesystem::path& path) {
    static constexpr std::array<MeshWriter, 3> writers{
        {{".ply", write_ply, false, true}, {".obj", write_obj, true, false}, {".stl", write_stl, false, false}}};
    std::string known;
    for (const MeshWriter& writer : writers) {
        if (has_suffix(path, writer.suffix)) return writer;
        known += fmt::format("{}{}", known.empty() ? "" : ", ", writer.suffix);
    }
    throw Error("{}: the name must end in one of {}", path.string(), known);
}

} // namespace

void declare_write_mesh(Operator& op) {
    op.help("Write a mesh or a point cloud as PLY, OBJ or STL.");
    auto mesh = op.input<Mesh>("mesh", "what to write");
    auto path = op.param<OutputPath>("path", "the file; its suffix tells the format");
    auto ascii = op.param<bool>("ascii", "write PLY or STL as text").or_default(false);
    auto precision = op.param<std::string>(
                           "precision", "of positions; auto is double in text, and in binary only where floats would "
                                        "move a vertex by over 1e-6 of the diagonal")
                         .one_of({"auto", "float", "double"})
                         .or_default("auto");
    op.check([=](const Arguments& arguments) {
        const MeshWriter& writer = writer_for(arguments[path]);
        if (arguments[precision] == "double" && !arguments[ascii] && !writer.always_text && !writer.binary_has_doubles)
            throw Error("{}: this format holds only floats in binary", arguments[path].string());
    });
    op.run([=](Context& context) {
        const MeshWriter& writer = writer_for(context[path]);
        const bool text = context[ascii] || writer.always_text;
        const bool doubles =
            context[precision] == "auto" ? text || needs_doubles(context[mesh]) : context[precision] == "double";
        if (doubles && !text && !writer.binary_has_doubles)
            context.warn(
                fmt::format("{} holds floats, which move vertices by over 1e-6 of the mesh's diagonal; move the mesh "
                            "nearer to the origin, or write PLY",
                            context[path].string()));
        writer.write(context[mesh], context.create(context[path]), {text, doubles});
    });
}

} // namespace voxflow::io
