#pragma once

#include <voxflow/volume/description.hpp>

/// The *planes* of a volume are the plain volumes that hold its samples: itself or its three components, and then the
/// mask of its active voxels if it has one. Whatever keeps or sends a volume does so plane by plane.
namespace voxflow::storage {

std::vector<Volume> planes_of(const Volume& volume);

/// Returns as bytes all that a volume has beside its planes.
std::string traits_of(const Volume& volume);

/// Puts a volume together again.
Volume from_planes(std::string_view traits, const std::vector<Volume>& planes);

} // namespace voxflow::storage
