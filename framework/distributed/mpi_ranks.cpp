#include "distributed/ranks.hpp"

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <list>
#include <mutex>
#include <stdexcept>
#include <thread>

/// This is the only code that calls MPI. It is a library of its own, so that other runs do not load MPI.
namespace voxflow::distributed {
namespace {

class MpiRanks final : public Ranks {
public:
    MpiRanks() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
        if (provided < MPI_THREAD_SERIALIZED)
            throw std::runtime_error("this MPI was built without support for threads");
        MPI_Comm_rank(MPI_COMM_WORLD, &own_);
        MPI_Comm_size(MPI_COMM_WORLD, &count_);
        MPI_Comm machine = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
        MPI_Comm_size(machine, &count_here_);
        MPI_Comm_free(&machine);
    }
    ~MpiRanks() override {
        // After an exception MPI is not finalised, which would wait for the other ranks.
        if (std::uncaught_exceptions() > 0) return;
        for (Posted& letter : posted_) MPI_Wait(&letter.request, MPI_STATUS_IGNORE);
        MPI_Finalize();
    }

    int own() const override { return own_; }
    int count() const override { return count_; }
    int count_on_this_machine() const override { return count_here_; }

    std::vector<std::int64_t> exchange(std::int64_t number) override {
        std::vector<std::int64_t> numbers(static_cast<std::size_t>(count_));
        complete([&](MPI_Request* request) {
            MPI_Iallgather(&number, 1, MPI_INT64_T, numbers.data(), 1, MPI_INT64_T, MPI_COMM_WORLD, request);
        });
        return numbers;
    }

    void broadcast(std::span<char> bytes, int sender) override {
        in_messages(bytes, [&](char* data, int size) { MPI_Bcast(data, size, MPI_BYTE, sender, MPI_COMM_WORLD); });
    }

    void send_to_first(std::span<char> bytes, int sender) override {
        in_messages(bytes, [&](char* data, int size) {
            if (own_ == sender) MPI_Send(data, size, MPI_BYTE, 0, data_tag, MPI_COMM_WORLD);
            else if (own_ == 0) MPI_Recv(data, size, MPI_BYTE, sender, data_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        });
    }

    void post(int receiver, std::string bytes) override {
        const std::lock_guard lock(mutex_);
        Posted& letter = posted_.emplace_back(Posted{std::move(bytes)});
        MPI_Isend(letter.bytes.data(), int(letter.bytes.size()), MPI_BYTE, receiver, letter_tag, MPI_COMM_WORLD,
                  &letter.request);
    }

    std::optional<Letter> next_letter() override {
        const std::lock_guard lock(mutex_);
        posted_.remove_if([](Posted& letter) {
            int done = 0;
            MPI_Test(&letter.request, &done, MPI_STATUS_IGNORE);
            return done != 0;
        });
        int found = 0, size = 0;
        MPI_Status status;
        // A probe that finds nothing takes in what has arrived, so the second may find it.
        for (int probe = 0; probe < 2 && found == 0; ++probe)
            MPI_Iprobe(MPI_ANY_SOURCE, letter_tag, MPI_COMM_WORLD, &found, &status);
        if (found == 0) return std::nullopt;
        MPI_Get_count(&status, MPI_BYTE, &size);
        Letter letter{status.MPI_SOURCE, std::string(std::size_t(size), '\0')};
        MPI_Recv(letter.bytes.data(), size, MPI_BYTE, letter.sender, letter_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        return letter;
    }

    void raise_alarm() override {
        const std::lock_guard lock(mutex_);
        for (int rank = 0; rank < count_; ++rank)
            MPI_Isend(nullptr, 0, MPI_BYTE, rank, alarm_tag, MPI_COMM_WORLD, &alarms_.emplace_back());
    }

    bool alarmed() override {
        const std::lock_guard lock(mutex_);
        int found = 0;
        MPI_Iprobe(MPI_ANY_SOURCE, alarm_tag, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
        return found != 0;
    }

    void clear_alarms() override {
        const auto raised = exchange(alarms_.empty() ? 0 : 1);
        const std::lock_guard lock(mutex_);
        for (int rank = 0; rank < count_; ++rank)
            if (raised[std::size_t(rank)] != 0)
                MPI_Recv(nullptr, 0, MPI_BYTE, rank, alarm_tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Waitall(int(alarms_.size()), alarms_.data(), MPI_STATUSES_IGNORE);
        alarms_.clear();
    }

    void abort(int exit_status) override { MPI_Abort(MPI_COMM_WORLD, exit_status); }

private:
    static constexpr int data_tag = 1, alarm_tag = 2, letter_tag = 3;

    /// Holds a letter until MPI has sent it.
    struct Posted {
        std::string bytes;
        MPI_Request request = MPI_REQUEST_NULL;
    };

    /// Starts a request and sleeps until it is done. MPI's own waiting would take a core from the ranks that are still
    /// at work.
    template <class Start>
    void complete(Start start) {
        using namespace std::chrono_literals;
        MPI_Request request = MPI_REQUEST_NULL;
        std::unique_lock lock(mutex_);
        start(&request);
        const auto begun = std::chrono::steady_clock::now();
        const auto is_done = [&] {
            int done = 0;
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
            return done != 0;
        };
        while (!is_done()) {
            const auto waited = std::chrono::steady_clock::now() - begun;
            if (waited < 100us) continue;
            lock.unlock();
            std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 8, 2ms));
            lock.lock();
        }
    }

    /// Moves the bytes in messages of at most 1 GiB, since MPI counts in int.
    template <class Move>
    void in_messages(std::span<char> bytes, Move move) {
        const std::lock_guard lock(mutex_);
        for (std::size_t size = 0; !bytes.empty(); bytes = bytes.subspan(size)) {
            size = std::min<std::size_t>(bytes.size(), 1 << 30);
            move(bytes.data(), int(size));
        }
    }

    std::mutex mutex_;
    int own_ = 0, count_ = 1, count_here_ = 1;
    std::vector<MPI_Request> alarms_;
    std::list<Posted> posted_;
};

} // namespace
} // namespace voxflow::distributed

extern "C" voxflow::distributed::Ranks* voxflow_join_ranks() { return new voxflow::distributed::MpiRanks(); }
