#pragma once

// The whole SDK but <voxflow/vdb.hpp>, which takes long to compile.
#include <voxflow/bricks.hpp>
#include <voxflow/masks.hpp>
#include <voxflow/mesh.hpp>
#include <voxflow/plugin.hpp>
#include <voxflow/table.hpp>
#include <voxflow/volume_format.hpp>
