#pragma once

#include "core/lockstep.hpp"
#include "distributed/ranks.hpp"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

namespace voxflow::distributed {

/// Lets a rank ask another for data at any moment, whatever that one is doing. From the first offer on, a thread looks
/// for letters and answers them. An asker always waits for its answer, so none is on its way when the ranks meet.
class Questions {
public:
    explicit Questions(Ranks& ranks) : ranks_(ranks) {}

    /// Returns the number of the offer. They are counted from 0, so ranks that make them in one order agree on it.
    std::size_t offer(core::Answer answer);
    void end_offer(std::size_t offer);
    /// Returns the answer of a rank, or throws an `Error` if that has failed to give one.
    std::string ask(int rank, std::size_t offer, std::string question);
    /// Ends all offers, and the thread. Call it once no rank asks any more.
    void close();

    std::int64_t bytes_sent() const { return bytes_sent_; }

private:
    enum class Subject : std::size_t { question, answer, failure };
    /// This ends each letter.
    struct Envelope {
        Subject subject = Subject::question;
        std::size_t offer = 0, question = 0;
    };
    struct Reply {
        Subject subject = Subject::answer;
        std::string bytes;
    };

    void post(int receiver, std::string bytes, const Envelope& envelope);
    Reply reply_to(std::size_t offer, std::string_view question);
    void deliver(Letter letter);
    void serve(const std::stop_token& stop);

    Ranks& ranks_;
    std::mutex mutex_;
    std::condition_variable_any asked_, answered_;
    std::map<std::size_t, core::Answer> offers_;
    /// These are the answers that have come, by the number of their question.
    std::map<std::size_t, Reply> replies_;
    std::size_t offer_count_ = 0, question_count_ = 0, askers_ = 0;
    std::atomic<std::int64_t> bytes_sent_ = 0;
    std::jthread server_;
};

} // namespace voxflow::distributed
