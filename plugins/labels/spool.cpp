#include "labels/spool.hpp"

#include <utility>

namespace voxflow::plugins::labels {

void Spool::append(std::string_view bytes) {
    size_ += bytes.size();
    if (!file_ && size_ > most_in_memory_) file_.emplace(File::scratch()).append(std::exchange(memory_, {}));
    if (file_) file_->append(bytes);
    else memory_ += bytes;
}

void Spool::read(std::uint64_t offset, std::span<std::byte> target) const {
    if (file_) file_->read_at(offset, target);
    else memory_.copy(reinterpret_cast<char*>(target.data()), target.size(), offset);
}

} // namespace voxflow::plugins::labels
