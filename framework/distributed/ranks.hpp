#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace voxflow::distributed {

struct Letter {
    int sender = 0;
    std::string bytes;
};

/// Stands for the processes that mpirun has started, as far as a run needs them. Only one thread may call the methods
/// that move data, and they wait for the other ranks. Alarms and letters are for any thread, and do not wait.
class Ranks {
public:
    /// Loads MPI and joins the other ranks, if a launcher has started this process as one of several. Otherwise it
    /// returns null, at no cost. Throws if the launcher is one whose processes cannot be joined.
    static std::unique_ptr<Ranks> join();
    virtual ~Ranks() = default;

    virtual int own() const = 0;
    virtual int count() const = 0;
    virtual int count_on_this_machine() const = 0;

    /// Gives a number to all ranks, and returns the number that each has given.
    virtual std::vector<std::int64_t> exchange(std::int64_t number) = 0;
    /// These copy the sender's bytes to all other ranks, or to rank 0 alone. All ranks give a span of the same size.
    virtual void broadcast(std::span<char> bytes, int sender) = 0;
    virtual void send_to_first(std::span<char> bytes, int sender) = 0;

    /// Sends a letter of less than 2 GiB. It may not leave unless this rank goes on calling `next_letter`.
    virtual void post(int receiver, std::string bytes) = 0;
    virtual std::optional<Letter> next_letter() = 0;

    /// Tells the others to stop working, without waiting for them. Call it at most once before `clear_alarms`.
    virtual void raise_alarm() = 0;
    virtual bool alarmed() = 0;
    /// Takes back the alarms of all ranks.
    virtual void clear_alarms() = 0;

    /// Ends the processes of all ranks at once. It is for a failure that this rank cannot tell the others of.
    virtual void abort(int exit_status) = 0;
};

/// Returns the text of each rank, on all ranks. It is for use before and after a run, not during one.
std::vector<std::string> exchange_texts(Ranks& ranks, const std::string& own);

} // namespace voxflow::distributed
