#include "io/operators/operators.hpp"
#include "io/operators/required_format.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/table/table_format.hpp>

namespace voxflow::plugins::io {

void declare_write_table(Operator& op) {
    op.help("Write a table as CSV or JSON.");
    auto table = op.input<Table>("table", "what to write");
    auto path = op.param<OutputPath>("path", "the file; its suffix tells the format");
    const auto format_of = [=](const Arguments& arguments) -> const TableFormat& {
        return required_format(arguments, arguments[path], &TableFormat::can_write);
    };
    op.check([=](const Arguments& arguments) { format_of(arguments); });
    op.run([=](Context& context) { format_of(context).write(context[table], context[path], context); });
}

} // namespace voxflow::plugins::io
