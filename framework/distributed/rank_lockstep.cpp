#include "distributed/rank_lockstep.hpp"

#include "storage/spool.hpp"

#include <voxflow/core/serialise.hpp>
#include <voxflow/core/work.hpp>

#include <set>

namespace voxflow::distributed {
namespace {

constexpr std::int64_t stop_signal = -1;

/// The low bits of an exchanged word hold a number. The bits above them tell the point that the rank is at: three for
/// the purpose of the exchange, and sixteen for the node.
constexpr int number_bits = 44;
constexpr std::int64_t number_mask = (std::int64_t{1} << number_bits) - 1;

std::int64_t word_for(std::size_t node, int purpose, std::int64_t number) {
    return (std::int64_t(node % (1 << 16)) * 8 + purpose) << number_bits | (number & number_mask);
}

bool are_at_one_point(const std::vector<std::int64_t>& words) {
    return std::ranges::all_of(words,
                               [&](std::int64_t word) { return word >> number_bits == words[0] >> number_bits; });
}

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
    if (!all_give(Purpose::count_steps, std::int64_t(steps.count)))
        throw Error("the ranks have cut the work differently; do they all see the same files and plugins?");
    return {first_step(steps, ranks_.own(), ranks_.count()), first_step(steps, ranks_.own() + 1, ranks_.count())};
}

std::vector<std::string> RankLockstep::texts_of_all(std::string own) {
    std::vector<std::string> texts;
    for (const std::int64_t size : exchange(Purpose::size_of_text, std::int64_t(own.size())))
        texts.emplace_back(std::size_t(size), '\0');
    texts[std::size_t(ranks_.own())] = std::move(own);
    exchange(Purpose::ready, 0);
    for (int sender = 0; sender < ranks_.count(); ++sender) ranks_.broadcast(texts[std::size_t(sender)], sender);
    return texts;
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
        const auto size =
            std::size_t(exchange(Purpose::size_of_batch, std::int64_t(batch.size()))[std::size_t(sender)]);
        if (size == 0) {
            ++sender;
            continue;
        }
        const bool takes = steps.first_rank_only ? own == 0 : own > 0 || sender > 0;
        if (takes) batch.resize(size);
        exchange(Purpose::ready, 0);
        if (sender == own) bytes_sent_ += std::int64_t(size) * (steps.first_rank_only ? 1 : count - 1);
        if (steps.first_rank_only) ranks_.send_to_first(batch, sender);
        else ranks_.broadcast(batch, sender);
        if (takes)
            // The nested call leaves the lockstep, so `take` runs here as it does within the first rank's loop.
            core::run_as(core::current_node(), [&] { Backlog::take_each(batch, take); });
    }
}

bool RankLockstep::agree(std::int64_t number) { return all_give(Purpose::agree, number); }

std::size_t RankLockstep::offer(core::Answer answer, std::weak_ptr<const void> user) {
    end_unused_offers();
    const std::size_t number = questions_.offer(std::move(answer));
    users_.emplace(number, std::move(user));
    return number;
}

std::string RankLockstep::ask(int rank, std::size_t offer, std::string question) {
    return questions_.ask(rank, offer, std::move(question));
}

void RankLockstep::end_unused_offers() {
    if (users_.empty()) return;
    std::vector<std::size_t> used;
    for (const auto& [number, user] : users_)
        if (!user.expired()) used.push_back(number);
    std::set<std::size_t> used_anywhere;
    for (const std::string& text : texts_of_all(to_bytes(used)))
        for (const std::size_t number : from_bytes<std::vector<std::size_t>>(text)) used_anywhere.insert(number);
    std::erase_if(users_, [&](const auto& entry) {
        if (used_anywhere.contains(entry.first)) return false;
        questions_.end_offer(entry.first);
        return true;
    });
}

bool RankLockstep::all_give(Purpose purpose, std::int64_t number) {
    const std::vector<std::int64_t> numbers = exchange(purpose, number);
    return std::ranges::min(numbers) == std::ranges::max(numbers);
}

std::vector<std::int64_t> RankLockstep::exchange(Purpose purpose, std::int64_t number) {
    if (stopped_) throw Cancelled();
    const auto node = core::current_node();
    const std::size_t index = node ? node->index : 0;
    auto words = ranks_.exchange(word_for(index, int(purpose), number));
    if (std::ranges::min(words) == stop_signal) {
        stopped_ = true;
        if (node) node->run->cancelled = true;
        throw Cancelled();
    }
    if (!are_at_one_point(words)) {
        stopped_ = true;
        throw core::NodeFailure{index, "the ranks have taken different paths; an operator must do the same on each"};
    }
    for (std::int64_t& word : words) word &= number_mask;
    return words;
}

bool RankLockstep::finish(bool succeeded) {
    if (!stopped_) {
        if (!succeeded) ranks_.raise_alarm();
        const auto words = ranks_.exchange(succeeded ? word_for(0, int(Purpose::finish), 0) : stop_signal);
        stopped_ = !succeeded || !are_at_one_point(words);
    }
    ranks_.clear_alarms();
    questions_.close();
    return !stopped_;
}

} // namespace voxflow::distributed
