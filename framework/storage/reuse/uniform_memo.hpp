#pragma once

#include <voxflow/volume/volume.hpp>

#include <map>
#include <mutex>

namespace voxflow::storage {

/// Remembers the latest answers of `Volume::uniform`. Where the readers of a volume meet again, each asks about the
/// same box, and a stack of such diamonds would double the questions at each level. It is safe from any thread.
class UniformMemo {
public:
    explicit UniformMemo(Volume source) : source_(std::move(source)) {}

    std::optional<double> uniform(const Box& box) {
        const Key key{box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
        {
            const std::lock_guard lock(mutex_);
            for (const Answers* answers : {&newer_, &older_})
                if (const auto found = answers->find(key); found != answers->end()) return found->second;
        }
        const std::optional<double> answer = source_.uniform(box);
        const std::lock_guard lock(mutex_);
        if (newer_.size() == most_answers) older_ = std::exchange(newer_, {});
        newer_.emplace(key, answer);
        return answer;
    }

private:
    using Key = std::array<int, 6>;
    using Answers = std::map<Key, std::optional<double>>;
    static constexpr std::size_t most_answers = 512;

    Volume source_;
    std::mutex mutex_;
    Answers newer_, older_;
};

} // namespace voxflow::storage
