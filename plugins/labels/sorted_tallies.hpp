#pragma once

#include "labels/spool.hpp"

#include <voxflow/core/serialise.hpp>
#include <voxflow/core/work.hpp>

#include <deque>
#include <queue>

namespace voxflow::plugins::labels {

/// Sorts any number of tallies by their `key()`, and joins those with one key in the order in which they came. It holds
/// about `most_bytes` of them, and writes the rest to a scratch file in sorted batches, which are merged at the end.
template <class Tally>
class SortedTallies {
public:
    explicit SortedTallies(std::size_t most_bytes) : most_bytes_(most_bytes) {}

    void add(std::vector<Tally> tallies) {
        for (Tally& tally : tallies) {
            held_bytes_ += serialised_size(tally);
            held_.push_back(std::move(tally));
        }
        if (held_bytes_ <= most_bytes_) return;
        sort_held();
        if (2 * held_bytes_ > most_bytes_) write_held();
    }

    /// Hands on a tally for each key, in rising order.
    void drain(const std::function<void(Tally)>& take) && {
        sort_held();
        if (batches_.empty()) {
            for (; !held_.empty(); held_.pop_front()) take(std::move(held_.front()));
            return;
        }
        write_held();
        merge_batches(take);
    }

private:
    /// A key and a place among the tallies or the batches.
    using Entry = std::pair<decltype(Tally().key()), std::size_t>;

    static constexpr std::size_t page_bytes = 32 << 10;

    /// Stands for the tallies of one batch that have not been merged yet. It is read a page at a time.
    struct Batch {
        std::uint64_t offset = 0;
        std::deque<std::size_t> page_sizes = {};
        std::vector<Tally> page = {};
        std::size_t next = 0;
    };

    void sort_held() {
        std::vector<Entry> order;
        order.reserve(held_.size());
        for (const Tally& tally : held_) order.emplace_back(tally.key(), order.size());
        std::sort(order.begin(), order.end());
        std::deque<Tally> sorted;
        for (const Entry& entry : order)
            if (!sorted.empty() && sorted.back().key() == entry.first) sorted.back().add(held_[entry.second]);
            else sorted.push_back(std::move(held_[entry.second]));
        held_ = std::move(sorted);
        held_bytes_ = 0;
        for (const Tally& tally : held_) held_bytes_ += serialised_size(tally);
    }

    void write_held() {
        Batch& batch = batches_.emplace_back(Batch{spool_.size()});
        std::string page;
        while (!held_.empty()) {
            for (page.clear(); !held_.empty() && page.size() < page_bytes; held_.pop_front())
                serialise(held_.front(), page);
            spool_.append(page);
            batch.page_sizes.push_back(page.size());
        }
        held_bytes_ = 0;
    }

    /// Returns false at the end of the batch.
    bool turn_page(Batch& batch) const {
        check_cancelled();
        batch.page.clear();
        batch.next = 0;
        if (batch.page_sizes.empty()) return false;
        std::vector<std::byte> bytes(batch.page_sizes.front());
        batch.page_sizes.pop_front();
        spool_.read(batch.offset, bytes);
        batch.offset += bytes.size();
        for (std::string_view rest = as_text(bytes); !rest.empty();) deserialise(rest, batch.page.emplace_back());
        return true;
    }

    void merge_batches(const std::function<void(Tally)>& take) {
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heads;
        const auto offer = [&](std::size_t index) {
            Batch& batch = batches_[index];
            if (batch.next < batch.page.size() || turn_page(batch)) heads.emplace(batch.page[batch.next].key(), index);
        };
        const auto pop = [&] {
            const std::size_t index = heads.top().second;
            heads.pop();
            Tally tally = std::move(batches_[index].page[batches_[index].next++]);
            offer(index);
            return tally;
        };
        for (std::size_t index = 0; index < batches_.size(); ++index) offer(index);
        while (!heads.empty()) {
            Tally tally = pop();
            while (!heads.empty() && heads.top().first == tally.key()) tally.add(pop());
            take(std::move(tally));
        }
    }

    std::size_t most_bytes_, held_bytes_ = 0;
    std::deque<Tally> held_;
    Spool spool_{0};
    std::vector<Batch> batches_;
};

} // namespace voxflow::plugins::labels
