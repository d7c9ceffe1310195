#include "distributed/rank_lockstep.hpp"

#include "storage/spool.hpp"

#include <voxflow/core/serialise.hpp>
#include <voxflow/core/work.hpp>

namespace voxflow::distributed {
namespace {

constexpr std::int64_t stop_signal = -1;

/// Holds the results that wait for this rank's turn to send. They are in batches, of which only the last is in memory.
class Backlog {
public:
    void add(const std::string& result) {
        serialise(result, last_);
        if (last_.size() < batch_bytes) return;
        spilled_.push_back(spool_.append(last_));
        last_.clear();
    }
    /// Returns an empty batch when none is left.
    std::string next_batch() {
        return taken_ < spilled_.size() ? spool_.read(spilled_[taken_++]) : std::exchange(last_, {});
    }

    static void take_each(std::string_view batch, const core::TakeResult& take) {
        while (!batch.empty()) {
            std::size_t size = 0;
            deserialise(batch, size);
            take(batch.substr(0, size));
            batch.remove_prefix(size);
        }
    }

private:
    static constexpr std::size_t batch_bytes = 4 << 20;

    storage::Spool spool_;
    std::vector<storage::Span> spilled_;
    std::size_t taken_ = 0;
    std::string last_;
};

/// Returns the first step that belongs to a rank or to a later one.
std::size_t first_step(const core::Steps& steps, int rank, int ranks) {
    if (rank == ranks) return steps.count;
    if (!steps.place) return steps.count * std::size_t(rank) / std::size_t(ranks);
    std::size_t step = 0;
    while (rank > 0 && step < steps.count && steps.place(step) * ranks < rank) ++step;
    return step;
}

} // namespace

std::pair<std::size_t, std::size_t> RankLockstep::own_steps(const core::Steps& steps) {
    if (!agree(std::int64_t(steps.count)))
        throw Error("the ranks have cut the work differently; do they all see the same files and plugins?");
    return {first_step(steps, ranks_.own(), ranks_.count()), first_step(steps, ranks_.own() + 1, ranks_.count())};
}

std::string RankLockstep::text_of_first(std::string own) {
    own.resize(std::size_t(exchange(std::int64_t(own.size())).front()));
    ranks_.broadcast(own, 0);
    return own;
}

void RankLockstep::share(const core::Steps& steps, const core::MakeResult& make, const core::TakeResult& take) {
    const int own = ranks_.own(), count = ranks_.count();
    std::size_t begin = 0, end = 0;
    std::tie(begin, end) = own_steps(steps);
    Backlog backlog;
    in_order(
        end - begin, [&](std::size_t step) { return make(begin + step); },
        [&](const std::string& result) {
            if (own == 0) take(result);
            if (own > 0 || !steps.first_rank_only) backlog.add(result);
        });
    for (int sender = steps.first_rank_only ? 1 : 0; sender < count;) {
        std::string batch = sender == own ? backlog.next_batch() : std::string();
        const auto size = std::size_t(exchange(std::int64_t(batch.size()))[std::size_t(sender)]);
        if (size == 0) {
            ++sender;
            continue;
        }
        const bool takes = steps.first_rank_only ? own == 0 : own > 0 || sender > 0;
        if (takes) batch.resize(size);
        if (sender == own) bytes_sent_ += std::int64_t(size) * (steps.first_rank_only ? 1 : count - 1);
        if (steps.first_rank_only) ranks_.send_to_first(batch, sender);
        else ranks_.broadcast(batch, sender);
        if (takes)
            // The nested call leaves the lockstep, so `take` runs here as it does within the first rank's loop.
            core::run_as(core::current_node(), [&] { Backlog::take_each(batch, take); });
    }
}

bool RankLockstep::agree(std::int64_t number) {
    return std::ranges::all_of(exchange(number), [&](std::int64_t other) { return other == number; });
}

std::vector<std::int64_t> RankLockstep::exchange(std::int64_t number) {
    if (stopped_) throw Cancelled();
    auto numbers = ranks_.exchange(number);
    stopped_ = std::ranges::min(numbers) == stop_signal;
    if (!stopped_) return numbers;
    if (const auto node = core::current_node()) node->run->cancelled = true;
    throw Cancelled();
}

bool RankLockstep::finish(bool succeeded) {
    if (!stopped_) {
        if (!succeeded) ranks_.raise_alarm();
        stopped_ = std::ranges::min(ranks_.exchange(succeeded ? 0 : stop_signal)) == stop_signal;
    }
    ranks_.clear_alarms();
    return !stopped_;
}

} // namespace voxflow::distributed
