#include "cli/console.hpp"

#include <unistd.h>

#include <cstdio>

namespace voxflow::cli {
namespace {

void write(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

} // namespace

Console::Console(bool quiet, bool silent)
    : quiet_(quiet || silent), silent_(silent), terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::note(std::string_view text) {
    if (!quiet_) print(text);
}

void Console::print(std::string_view line) {
    if (silent_) return;
    const std::lock_guard lock(mutex_);
    clear_bar();
    write(fmt::format("{}\n", line));
}

void Console::clear_bar() {
    const std::lock_guard lock(mutex_);
    if (bar_shown_) write("\r\033[K");
    bar_shown_ = false;
}

void Console::progress(const std::vector<runtime::Run::Activity>& running, double seconds) {
    if (quiet_ || running.empty()) return;
    std::string nodes;
    double fraction = 0;
    for (const auto& activity : running) {
        nodes += fmt::format("{}{} {:.0f}%", nodes.empty() ? "" : ", ", activity.node, 100 * activity.fraction);
        fraction += activity.fraction / double(running.size());
    }
    const std::lock_guard lock(mutex_);
    if (terminal_) {
        constexpr double width = 24;
        // The escape codes turn wrapping off and on again, since a wrapped line could not be drawn over.
        write(fmt::format("\r\033[?7l[{:<24}] {:.1f} s  {}\033[K\033[?7h",
                          std::string(std::size_t(fraction * width), '#'), seconds, nodes));
        bar_shown_ = true;
    } else if (seconds >= next_line_at_) {
        print(fmt::format("{:.0f} s: {}", seconds, nodes));
        next_line_at_ = seconds + std::clamp(seconds / 4, 1.0, 60.0);
    }
}

} // namespace voxflow::cli
