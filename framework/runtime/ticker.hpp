#pragma once

#include <condition_variable>
#include <functional>
#include <thread>

namespace voxflow::runtime {

constexpr std::chrono::milliseconds tick{50};

/// Starts a thread that calls `step` once a tick for as long as it lives.
inline std::jthread every_tick(std::function<void()> step) {
    return std::jthread([step = std::move(step)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any sleeper;
        while (!sleeper.wait_for(lock, stop, tick, [&] { return stop.stop_requested(); })) step();
    });
}

} // namespace voxflow::runtime
