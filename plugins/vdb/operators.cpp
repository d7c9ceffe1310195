#include "vdb/operators.hpp"

#include "vdb/vdb_writer.hpp"

#include <voxflow/runtime/context.hpp>

namespace voxflow::plugins::vdb {

void declare_write_grids(Operator& op) {
    op.help("Write several volumes as the grids of one VDB file, alone or among the grids of another.");
    auto volumes = op.input<std::vector<Volume>>("volumes", "what to write").or_vector();
    auto path = op.param<OutputPath>("path", "the VDB file");
    auto names = op.param<std::optional<std::vector<std::string>>>(
        "names", "a name for each volume; by default, and in place of an empty one, its own");
    auto keep = op.param<std::optional<InputPath>>(
        "keep", "a VDB file whose grids are copied too, but for those that a volume was read from or has the name of");
    op.check([=](const Arguments& arguments) {
        if (!has_suffix(arguments[path], ".vdb"))
            throw Error("{}: the name must end in .vdb; write_volume writes the other formats",
                        arguments[path].string());
        const auto given = arguments[names];
        if (!given) return;
        if (given->size() != arguments.link_count(volumes))
            throw Error("\"names\" has {} names for {} volumes; give one for each", given->size(),
                        arguments.link_count(volumes));
        for (const std::string& name : *given)
            if (!name.empty() && std::ranges::count(*given, name) > 1)
                throw Error("the grid name \"{}\" is used twice in \"names\"; give each grid a name of its own", name);
    });
    op.run([=](Context& context) {
        write_grids(context[volumes], context[path],
                    {context[names].value_or(std::vector<std::string>()), context[keep]}, context);
    });
}

} // namespace voxflow::plugins::vdb
