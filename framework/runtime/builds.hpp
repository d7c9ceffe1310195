#pragma once

#include <filesystem>
#include <string>

/// A *build* is the digest of a library's file. It tells apart any two versions of its code.
namespace voxflow::runtime {

/// Returns the build of a library. Each is read once in the life of the process, since none is ever unloaded.
std::string build_of(const std::filesystem::path& library);

/// Returns the build of voxflow's own libraries together.
std::string own_build();

} // namespace voxflow::runtime
