#pragma once

#include "core/lockstep.hpp"
#include "distributed/ranks.hpp"

namespace voxflow::distributed {

/// Keeps the ranks together during one run.
class RankLockstep final : public core::Lockstep {
public:
    explicit RankLockstep(Ranks& ranks) : ranks_(ranks) {}

    bool is_first() const override { return ranks_.own() == 0; }
    void share(const core::Steps& steps, const core::MakeResult& make, const core::TakeResult& take) override;
    std::pair<std::size_t, std::size_t> own_steps(const core::Steps& steps) override;
    std::string text_of_first(std::string own) override;
    bool agree(std::int64_t number) override;

    /// Ends the run on this rank, and waits for the others. Returns whether all have succeeded.
    bool finish(bool succeeded);

    std::int64_t bytes_sent() const { return bytes_sent_; }

private:
    std::vector<std::int64_t> exchange(std::int64_t number);

    Ranks& ranks_;
    bool stopped_ = false;
    std::atomic<std::int64_t> bytes_sent_ = 0;
};

} // namespace voxflow::distributed
