#pragma once

#include <voxflow/core/operator.hpp>

namespace voxflow::plugins::io {

void declare_read_volume(Operator& op);
void declare_write_volume(Operator& op);
void declare_active(Operator& op);
void declare_read_mesh(Operator& op);
void declare_write_mesh(Operator& op);
void declare_write_table(Operator& op);
void declare_read_header(Operator& op);

} // namespace voxflow::plugins::io
