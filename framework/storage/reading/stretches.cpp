#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/storage/stretches.hpp>

#include <atomic>
#include <mutex>

namespace voxflow {
namespace {

class StretchReader {
public:
    StretchReader(const Box& bounds, SampleType type, std::vector<Stretch> stretches, std::uint64_t skip,
                  SampleStride stride)
        : bounds_(bounds), type_(type), skip_(skip), stride_(stride), stretches_(std::move(stretches)),
          states_(stretches_.size()) {
        for (const Stretch& stretch : stretches_) {
            starts_.push_back(starts_.back() + stretch.size);
            if (stretch.decode && !decoded_) decoded_.emplace(File::scratch());
        }
        if (starts_.back() < skip + std::uint64_t(bounds.count()) * size_of(type) * stride.samples)
            throw Error("the format has located fewer samples than the volume has");
    }

    Block read(const Box& box) {
        if (decoded_) decode_unclaimed(box);
        std::optional<File> open;
        return read_box(
            [&](std::uint64_t offset, std::span<std::byte> target) { read_at(skip_ + offset, target, open); }, bounds_,
            type_, stride_, box);
    }

private:
    struct State {
        std::mutex decoding;
        std::atomic<bool> decoded = false;
    };

    std::size_t index_at(std::uint64_t offset) const {
        return std::size_t(std::ranges::upper_bound(starts_, offset) - starts_.begin()) - 1;
    }
    bool is_ready(std::size_t index) const { return !stretches_[index].decode || states_[index].decoded; }

    /// Decodes those of a box's stretches that no other thread is decoding. Neighbouring bricks need the same slices,
    /// so their threads share out the decoding here before any of them waits.
    void decode_unclaimed(const Box& box) {
        const auto index_of = [&](Index3 voxel) { return index_at(skip_ + offset_of(voxel, bounds_, type_, stride_)); };
        for (int z = box.min.z; z <= box.max.z; ++z)
            for (std::size_t index = index_of({box.min.x, box.min.y, z}), last = index_of({box.max.x, box.max.y, z});
                 index <= last; ++index)
                if (!is_ready(index))
                    if (const std::unique_lock lock(states_[index].decoding, std::try_to_lock); lock) decode(index);
    }

    /// Decodes a stretch into the scratch file, and gathers small outputs into larger writes. The caller holds the
    /// stretch's lock.
    void decode(std::size_t index) {
        if (is_ready(index)) return;
        constexpr std::size_t least_write = 64 << 10;
        const Stretch& stretch = stretches_[index];
        std::uint64_t end = starts_[index];
        std::string pending;
        const auto write = [&](std::string_view bytes) {
            check_cancelled();
            decoded_->write_at(end, bytes);
            end += bytes.size();
        };
        stretch.decode(File::open(stretch.file), [&](std::span<const std::byte> bytes) {
            if (pending.empty() && bytes.size() >= least_write) {
                write(as_text(bytes));
                return;
            }
            pending.append(as_text(bytes));
            if (pending.size() >= least_write) {
                write(pending);
                pending.clear();
            }
        });
        write(pending);
        if (end != starts_[index + 1])
            throw Error("{}: {} bytes of samples were decoded in place of {}; has the file changed?", stretch.file,
                        end - starts_[index], stretch.size);
        states_[index].decoded = true;
    }

    /// Reads bytes that may span several stretches. `open` keeps the latest file open for the next call.
    void read_at(std::uint64_t offset, std::span<std::byte> target, std::optional<File>& open) {
        for (std::size_t index = index_at(offset); !target.empty(); ++index) {
            const Stretch& stretch = stretches_[index];
            const auto part = target.first(std::min<std::uint64_t>(target.size(), starts_[index + 1] - offset));
            if (!is_ready(index)) {
                const std::lock_guard lock(states_[index].decoding);
                decode(index);
            }
            if (stretch.decode) {
                decoded_->read_at(offset, part);
            } else {
                if (!open || open->name() != stretch.file) open.emplace(File::open(stretch.file));
                open->read_at(stretch.offset + offset - starts_[index], part);
            }
            if (stretch.endian != std::endian::native) swap_bytes(part, type_);
            offset += part.size();
            target = target.subspan(part.size());
        }
    }

    Box bounds_;
    SampleType type_;
    std::uint64_t skip_;
    SampleStride stride_;
    std::vector<Stretch> stretches_;
    std::vector<State> states_;
    /// This holds the offset of each stretch among all samples, which is also its offset in the scratch file, and then
    /// the end.
    std::vector<std::uint64_t> starts_{0};
    std::optional<File> decoded_;
};

} // namespace

Volume read_stretches(const Lattice& lattice, SampleType type, std::vector<Stretch> stretches, std::uint64_t skip,
                      SampleStride stride) {
    const auto reader = std::make_shared<StretchReader>(lattice.bounds, type, std::move(stretches), skip, stride);
    return Volume::recipe(
        lattice, Kind::scalar, type, [reader](const Box& box) { return reader->read(box); },
        options_for_rows(lattice.bounds));
}

} // namespace voxflow
