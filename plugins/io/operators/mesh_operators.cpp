#include "io/operators/folder_formats.hpp"
#include "io/operators/object_files.hpp"
#include "io/operators/operators.hpp"
#include "io/operators/required_format.hpp"

#include <voxflow/mesh/mesh_format.hpp>
#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::io {
namespace {

void warn_of_unused_grid(const MeshFormat& format, const std::filesystem::path& path,
                         const std::optional<std::string>& grid, Context& context) {
    if (grid && !format.has_grids)
        context.warn(
            fmt::format("{}: \"grid\" has no effect, since this format has no grids; leave it out", path.string()));
}

} // namespace

void declare_read_mesh(Operator& op) {
    op.help("Read a mesh or a point cloud from an OBJ, PLY, STL, OFF, XYZ, glTF, GLB, 3MF or VDB file.");
    auto path = op.param<InputPath>("path", "the file; its suffix tells the format");
    auto unit =
        op.param<std::string>("unit", "the unit of length, such as um or mm, in place of the file's; no number changes")
            .or_default("");
    auto grid = op.param<std::optional<std::string>>("grid", "which point grid of a VDB file, by name or index from 0");
    auto mesh = op.output<Mesh>("mesh", "its polygons, attributes and groups");
    const auto format_of = [=](const Arguments& arguments) -> const MeshFormat& {
        if (arguments.format_of(arguments[path], &MeshFormat::can_read) == nullptr &&
            format_to_read(arguments, arguments[path]) != nullptr)
            throw Error("{}: this format is read only as a volume, but a mesh is needed here; read_volume reads it, "
                        "and the graph isosurface makes a mesh of a volume. A mesh's name must end in one of {}",
                        arguments[path].string(), arguments.suffixes_of(&MeshFormat::can_read));
        return required_format(arguments, arguments[path], &MeshFormat::can_read);
    };
    op.check([=](const Arguments& arguments) {
        if (!arguments[unit].empty()) checked_length_unit(arguments[unit]);
        format_of(arguments);
    });
    op.run([=](Context& context) {
        const MeshFormat& format = format_of(context);
        warn_of_unused_grid(format, context[path], context[grid], context);
        const Mesh stored = format.read_with ? format.read_with(context[path], {context[grid]}, context)
                                             : format.read(context[path], context);
        context.set(mesh, context[unit].empty() ? stored : stored.with_unit(checked_length_unit(context[unit])));
    });
}

void declare_write_mesh(Operator& op) {
    op.help("Write a mesh or a point cloud as PLY, OBJ, STL, OFF, XYZ, glTF, GLB or 3MF, or points as VDB.");
    auto mesh = op.input<Mesh>("mesh", "what to write");
    auto path = op.param<OutputPath>(
        "path", "the file; its suffix tells the format. With split, a {} in its name gives a file for each object");
    auto ascii = op.param<bool>("ascii", "write PLY or STL as text").or_default(false);
    auto precision = op.param<std::string>(
                           "precision", "of positions; auto is double in text, and in binary only where floats would "
                                        "move a vertex by over 1e-6 of the diagonal")
                         .one_of({"auto", "float", "double"})
                         .or_default("auto");
    auto grid =
        op.param<std::optional<std::string>>("grid", "the name of the point grid in a VDB file; by default points");
    auto split = op.param<std::optional<std::string>>(
        "split", "write an object for each value of this face attribute, or for each group, part, material or object; "
                 "none writes one. By default those of the file that was read");
    auto pivot =
        op.param<std::string>(
              "pivot",
              "where each object's own origin lies in glTF and 3MF; auto is center, and no warning in other formats")
            .one_of({"origin", "center", "auto"})
            .or_default("origin");
    const auto format_of = [=](const Arguments& arguments) -> const MeshFormat& {
        return required_format(arguments, arguments[path], &MeshFormat::can_write);
    };
    const auto options_of = [=](const Arguments& arguments) {
        using Precision = MeshWriteOptions::Precision;
        MeshWriteOptions options{.ascii = arguments[ascii], .grid = arguments[grid]};
        const MeshFormat& format = format_of(arguments);
        if (format.has_objects && !names_a_file_for_each(arguments[path])) options.split = arguments[split];
        options.centered_pivots = format.has_pivots && arguments[pivot] != "origin";
        if (arguments[precision] == "float") options.precision = Precision::floats;
        if (arguments[precision] == "double") options.precision = Precision::doubles;
        return options;
    };
    op.check([=](const Arguments& arguments) {
        const MeshFormat& format = format_of(arguments);
        if (format.check_writing) format.check_writing(arguments[path], options_of(arguments));
        if (arguments[split].value_or("none") != "none" && !format.has_objects &&
            !names_a_file_for_each(arguments[path]))
            throw Error("{}: this format holds one object; put {{}} into the name to get a file for each, or write "
                        "glTF, 3MF or OBJ",
                        arguments[path].string());
    });
    op.writes_shares([=](const Arguments& arguments) {
        const MeshFormat& format = format_of(arguments);
        return !arguments[split] && format.writes_shares &&
               format.writes_shares(arguments[path], options_of(arguments));
    });
    op.run([=](Context& context) {
        const MeshFormat& format = format_of(context);
        warn_of_unused_grid(format, context[path], context[grid], context);
        if (context[pivot] == "center" && !format.has_pivots)
            context.warn(
                fmt::format("{}: \"pivot\" has no effect, since this format places no objects; write glTF or 3MF",
                            context[path].string()));
        const MeshWriteOptions options = options_of(context);
        const auto write = [&](const Mesh& what, const std::filesystem::path& where) {
            if (format.write_with) format.write_with(what, where, options, context);
            else format.write(what, where, context);
        };
        const std::optional<std::string> how = context[split];
        const bool for_each = names_a_file_for_each(context[path]);
        if (for_each && !how)
            context.warn(fmt::format("{}: the {{}} stays in the name; for a file for each object, set \"split\"",
                                     context[path].string()));
        if (for_each && how) write_object_files(context[mesh], *how, context[path], context, write);
        else write(context[mesh], context[path]);
    });
}

} // namespace voxflow::plugins::io
