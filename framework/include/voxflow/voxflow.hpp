#pragma once

// All that a plugin needs but <voxflow/vdb.hpp>, which takes long to compile.
#include <voxflow/attributes.hpp>
#include <voxflow/bricks.hpp>
#include <voxflow/dense_samples.hpp>
#include <voxflow/formats.hpp>
#include <voxflow/formula.hpp>
#include <voxflow/inside_test.hpp>
#include <voxflow/masks.hpp>
#include <voxflow/mesh.hpp>
#include <voxflow/mesh_builder.hpp>
#include <voxflow/plugin.hpp>
#include <voxflow/random.hpp>
#include <voxflow/resample.hpp>
#include <voxflow/shared_output.hpp>
#include <voxflow/table.hpp>
#include <voxflow/topology.hpp>
