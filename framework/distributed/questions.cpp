#include "distributed/questions.hpp"

#include <voxflow/core/serialise.hpp>

#include <algorithm>
#include <chrono>

namespace voxflow::distributed {

std::size_t Questions::offer(core::Answer answer) {
    const std::lock_guard lock(mutex_);
    if (!server_.joinable()) server_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
    offers_.emplace(offer_count_, std::move(answer));
    return offer_count_++;
}

void Questions::end_offer(std::size_t offer) {
    const std::lock_guard lock(mutex_);
    offers_.erase(offer);
}

std::string Questions::ask(int rank, std::size_t offer, std::string question) {
    std::unique_lock lock(mutex_);
    const std::size_t number = question_count_++;
    post(rank, std::move(question), {Subject::question, offer, number});
    ++askers_;
    asked_.notify_one();
    answered_.wait(lock, [&] { return replies_.contains(number); });
    --askers_;
    Reply reply = std::move(replies_.extract(number).mapped());
    if (reply.subject == Subject::failure) throw Error("rank {} could not send its data: {}", rank, reply.bytes);
    return std::move(reply.bytes);
}

void Questions::close() {
    server_ = {};
    offers_.clear();
}

void Questions::post(int receiver, std::string bytes, const Envelope& envelope) {
    bytes_sent_ += std::int64_t(bytes.size());
    serialise(envelope, bytes);
    ranks_.post(receiver, std::move(bytes));
}

Questions::Reply Questions::reply_to(std::size_t offer, std::string_view question) {
    try {
        std::unique_lock lock(mutex_);
        const core::Answer answer = offers_.at(offer);
        lock.unlock();
        return {Subject::answer, answer(question)};
    } catch (const std::exception& error) {
        return {Subject::failure, error.what()};
    }
}

void Questions::deliver(Letter letter) {
    const std::size_t size = letter.bytes.size() - sizeof(Envelope);
    const auto envelope = from_bytes<Envelope>(std::string_view(letter.bytes).substr(size));
    letter.bytes.resize(size);
    if (envelope.subject == Subject::question) {
        Reply reply = reply_to(envelope.offer, letter.bytes);
        post(letter.sender, std::move(reply.bytes), {reply.subject, envelope.offer, envelope.question});
        return;
    }
    const std::lock_guard lock(mutex_);
    replies_.emplace(envelope.question, Reply{envelope.subject, std::move(letter.bytes)});
    answered_.notify_all();
}

/// MPI's own waiting would take a core, so this sleeps between its looks: briefly while letters come and go, and longer
/// the longer none has.
void Questions::serve(const std::stop_token& stop) {
    using namespace std::chrono_literals;
    using Clock = std::chrono::steady_clock;
    for (auto busy_at = Clock::now(); !stop.stop_requested();) {
        if (auto letter = ranks_.next_letter()) {
            deliver(std::move(*letter));
            busy_at = Clock::now();
            continue;
        }
        std::unique_lock lock(mutex_);
        if (askers_ > 0) busy_at = Clock::now();
        const auto pause = std::clamp<Clock::duration>((Clock::now() - busy_at) / 16, 10us, 1ms);
        asked_.wait_for(lock, stop, pause, [&, seen = question_count_] { return question_count_ != seen; });
    }
}

} // namespace voxflow::distributed
