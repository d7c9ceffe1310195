#pragma once

#include "runtime/run.hpp"

#include <mutex>

namespace voxflow::cli {

/// Standard error, where a progress bar and messages take turns. Safe from any thread.
class Console {
public:
    /// A silent one shows nothing at all: under MPI the first rank speaks for the others.
    Console(bool quiet, bool silent);

    bool is_silent() const { return silent_; }

    void warning(std::string_view text) { print("warning: " + std::string(text)); }
    void error(std::string_view text) { print(text); }
    /// Left out by `--quiet`.
    void note(std::string_view text);
    /// Redraws the bar on a terminal. Elsewhere it prints a line now and then.
    void progress(const std::vector<runtime::Run::Activity>& running, double seconds);
    void clear_bar();

private:
    void print(std::string_view line);

    bool quiet_, silent_, terminal_;
    std::recursive_mutex mutex_;
    bool bar_shown_ = false;
    double next_line_at_ = 1; ///< seconds
};

} // namespace voxflow::cli
