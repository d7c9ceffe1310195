#pragma once

#include <voxflow/operator.hpp>

namespace voxflow::io {

void declare_read_volume(Operator& op);
void declare_write_volume(Operator& op);
void declare_read_mesh(Operator& op);
void declare_write_mesh(Operator& op);
void declare_write_table(Operator& op);

} // namespace voxflow::io
