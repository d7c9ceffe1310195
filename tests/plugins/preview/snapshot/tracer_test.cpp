#include "plugins/preview/meshes.hpp"
#include "preview/snapshot/tracer.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

namespace voxflow::test {
namespace {

using namespace plugins::preview;

std::ptrdiff_t threads_in_process() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

std::size_t process_wide_limit() {
    return tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
}

TEST_CASE("Embree builds its tree in the caller's arena, and sets no limit on the process") {
    const std::size_t limit = process_wide_limit();
    const std::ptrdiff_t threads = threads_in_process();
    tbb::task_arena(1).execute([&] {
        const Scene scene = scene_with({sheet_of(200)});
        const Tracer tracer(scene, Frame(extent_of(scene)), Tracer::Layer::solid);
        CHECK(tracer.is_blocked({{0.1, 0.2, 1}, {0, 0, -1}}, 2));
        CHECK(process_wide_limit() == limit);
        // TBB starts its workers on first need, so work in any wider arena would have added a thread.
        CHECK(threads_in_process() <= threads);
    });
}

} // namespace
} // namespace voxflow::test
