#pragma once

#include "support/pipelines.hpp"

namespace voxflow::test {

inline bool has_mpi() { return std::filesystem::exists(BUILD_DIR "/lib/libvoxflow_mpi.so"); }

/// Returns a launcher that stays on this machine, with shared memory and loopback alone. A sanitized build looks for no
/// leaks under it: Open MPI leaks as it starts and ends, in modules that it has unloaded by the time a suppression
/// could name them.
inline std::string mpirun(int ranks) {
    return fmt::format("LSAN_OPTIONS=detect_leaks=0 "
                       "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,vader "
                       "--mca oob_tcp_if_include lo -n {}",
                       ranks);
}

constexpr const char* with_probe = "--plugin-path " BUILD_DIR "/tests/probe";

} // namespace voxflow::test
