#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace voxflow::distributed {

/// The processes that mpirun has started, as far as the runtime needs them. All but the alarm wait for the others,
/// and are called by one thread.
class Ranks {
public:
    /// Null, at no cost, unless a launcher has started this process as one of several. Loads MPI otherwise.
    static std::unique_ptr<Ranks> join();
    virtual ~Ranks() = default;

    virtual int own() const = 0;
    virtual int count() const = 0;
    virtual int count_on_this_machine() const = 0;

    /// Each rank's number.
    virtual std::vector<std::int64_t> exchange(std::int64_t number) = 0;
    /// Copies one rank's bytes to all others, or to rank 0 alone. All give as many.
    virtual void broadcast(std::span<char> bytes, int sender) = 0;
    virtual void send_to_first(std::span<char> bytes, int sender) = 0;

    /// Tells the others to stop working, without waiting for them. At most once before `clear_alarms`.
    virtual void raise_alarm() = 0;
    virtual bool alarmed() = 0;
    /// Takes back the alarms of all ranks.
    virtual void clear_alarms() = 0;
};

/// Returns the text of each rank, on all ranks. It is for use before and after a run, not during one.
std::vector<std::string> exchange_texts(Ranks& ranks, const std::string& own);

} // namespace voxflow::distributed
