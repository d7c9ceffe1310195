#pragma once

// This includes all that a plugin needs except <voxflow/vdb/vdb.hpp>, which takes long to compile.
#include <voxflow/core/random.hpp>
#include <voxflow/geometry/inside_test.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/loader/plugin.hpp>
#include <voxflow/mesh/attributes.hpp>
#include <voxflow/mesh/chunks.hpp>
#include <voxflow/mesh/mesh.hpp>
#include <voxflow/mesh/mesh_format.hpp>
#include <voxflow/runtime/context.hpp>
#include <voxflow/storage/dense_samples.hpp>
#include <voxflow/storage/several_readers.hpp>
#include <voxflow/storage/shared_output.hpp>
#include <voxflow/table/table_format.hpp>
#include <voxflow/volume/brick_totals.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/description.hpp>
#include <voxflow/volume/formula.hpp>
#include <voxflow/volume/leaves.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/perlin.hpp>
#include <voxflow/volume/resample.hpp>
#include <voxflow/volume/unused_options.hpp>
#include <voxflow/volume/vectors.hpp>
#include <voxflow/volume/volume_format.hpp>
