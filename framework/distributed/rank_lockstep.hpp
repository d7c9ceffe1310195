#pragma once

#include "core/lockstep.hpp"
#include "distributed/questions.hpp"
#include "distributed/ranks.hpp"

#include <map>

namespace voxflow::distributed {

/// Keeps the ranks together during one run. Data moves only straight after an exchange of numbers, and nothing between
/// the two can fail. So a rank that fails, at whatever moment, meets the others at their next exchange and stops them.
class RankLockstep final : public core::Lockstep {
public:
    explicit RankLockstep(Ranks& ranks) : ranks_(ranks), questions_(ranks) {}

    bool is_first() const override { return ranks_.own() == 0; }
    void share(const core::Steps& steps, const core::MakeResult& make, const core::TakeResult& take) override;
    std::pair<std::size_t, std::size_t> own_steps(const core::Steps& steps) override;
    std::vector<std::string> texts_of_all(std::string own) override;
    bool agree(std::int64_t number) override;

    int own_rank() const override { return ranks_.own(); }
    int rank_count() const override { return ranks_.count(); }
    std::size_t offer(core::Answer answer, std::weak_ptr<const void> user) override;
    std::string ask(int rank, std::size_t offer, std::string question) override;
    /// Ends the offers whose users are gone on all ranks, which frees what they hold.
    void end_unused_offers();

    /// Ends the run on this rank, and waits for the others. Returns whether all have succeeded.
    bool finish(bool succeeded);

    std::int64_t bytes_sent() const { return bytes_sent_ + questions_.bytes_sent(); }

private:
    /// Says what an exchange is for, so that ranks notice when they are at different points.
    enum class Purpose { agree, count_steps, size_of_text, size_of_batch, ready, finish };

    std::vector<std::int64_t> exchange(Purpose purpose, std::int64_t number);
    bool all_give(Purpose purpose, std::int64_t number);

    Ranks& ranks_;
    Questions questions_;
    /// This has the user of each offer, by its number.
    std::map<std::size_t, std::weak_ptr<const void>> users_;
    bool stopped_ = false;
    std::atomic<std::int64_t> bytes_sent_ = 0;
};

} // namespace voxflow::distributed
