#pragma once

#include "runtime/run.hpp"

#include <mutex>

namespace voxflow::cli {

/// Writes to standard error, where a progress bar and messages take turns. Any thread may call it.
class Console {
public:
    /// A silent console shows nothing at all. Under MPI all ranks but the first have one.
    Console(bool quiet, bool silent);

    bool is_silent() const { return silent_; }

    void warning(std::string_view text) { print("warning: " + std::string(text)); }
    void error(std::string_view text) { print(text); }
    /// Prints a line, unless the console is quiet.
    void note(std::string_view text);
    /// Redraws the bar on a terminal. Elsewhere it prints a line now and then.
    void progress(const std::vector<runtime::Run::Activity>& running, double seconds);
    void clear_bar();

private:
    void print(std::string_view line);

    bool quiet_, silent_, terminal_;
    std::recursive_mutex mutex_;
    bool bar_shown_ = false;
    double next_line_at_ = 1; ///< Without a terminal, the next line of progress is due after so many seconds.
};

} // namespace voxflow::cli
