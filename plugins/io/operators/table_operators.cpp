#include "io/operators/operators.hpp"
#include "io/tables/table_files.hpp"
#include <voxflow/runtime/context.hpp>
#include <voxflow/table/table_format.hpp>

namespace voxflow::plugins::io {

void declare_write_table(Operator& op) {
    op.help("Write a table as CSV or JSON.");
    auto table = op.input<Table>("table", "what to write");
    auto path = op.param<OutputPath>("path", "the file; its suffix tells the format");
    op.check([=](const Arguments& arguments) {
        if (has_suffix(arguments[path], ".csv") || has_suffix(arguments[path], ".json") ||
            arguments.format_of<TableFormat>(arguments[path]) != nullptr)
            return;
        const std::string offered = arguments.suffixes_of<TableFormat>();
        throw Error("{}: the name must end in {}{}.csv or .json", arguments[path].string(), offered,
                    offered.empty() ? "" : ", ");
    });
    op.run([=](Context& context) {
        if (const auto* format = context.format_of<TableFormat>(context[path]))
            return format->write(context[table], context[path], context);
        (has_suffix(context[path], ".csv") ? write_csv : write_json)(context[table], context.create(context[path]));
    });
}

} // namespace voxflow::plugins::io
