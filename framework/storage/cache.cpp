#include "storage/cache.hpp"

#include "core/descriptors.hpp"
#include "core/files.hpp"
#include "core/running_node.hpp"
#include "storage/cache_size.hpp"
#include "storage/digest.hpp"
#include "storage/outputs.hpp"
#include "storage/records/archive.hpp"
#include "storage/records/datum_bytes.hpp"

#include <voxflow/volume/volume.hpp>

#include <sys/stat.h>

namespace fs = std::filesystem;

namespace voxflow::storage {
namespace {

/// An entry is this line, the segments of its values, its `Contents`, their `Span`, and the digest of all that.
/// Entries are not flushed to the disk, since the digest shows one that a power cut has harmed.
constexpr std::string_view entry_format = "voxflow cache 1\n";
constexpr std::uint64_t digest_size = 32;

struct Contents {
    /// The file's own name is stored, so that a copy under another key does not pass.
    std::string name;
    std::vector<ArchivedValue> values;
    std::string facts;
    std::vector<std::string> warnings, said;

    auto fields() { return std::tie(name, values, facts, warnings, said); }
};

bool all_ranks_have(std::int64_t number) {
    core::Lockstep* lockstep = core::current_lockstep();
    return lockstep == nullptr || lockstep->agree(number);
}

/// Returns null if there is no such entry.
std::shared_ptr<const File> open_entry(const fs::path& path) {
    try {
        return std::make_shared<File>(core::open_unwatched(path));
    } catch (const Error&) {
        return nullptr;
    }
}

/// Returns nothing for a file that is damaged or of another format.
std::optional<Contents> contents_of(const File& file) {
    if (file.size() < entry_format.size() + sizeof(Span) + digest_size) return std::nullopt;
    const std::uint64_t size = file.size() - digest_size;
    if (digest(file, size) != read_span(file, {size, digest_size}) ||
        read_span(file, {0, entry_format.size()}) != entry_format)
        return std::nullopt;
    return from_bytes<Contents>(
        read_span(file, from_bytes<Span>(read_span(file, {size - sizeof(Span), sizeof(Span)}))));
}

/// Writes an entry. After a failure it takes the rest in silence, since other ranks go on sending.
class EntryWriter {
public:
    EntryWriter(const fs::path& path, std::int64_t max_bytes, bool active)
        : path_(path), max_bytes_(std::uint64_t(max_bytes)) {
        if (active) attempt([&] { file_ = &outputs_.create(path); });
        append(entry_format);
    }

    bool has_failed() const { return failed_; }
    std::uint64_t file_size() const { return size_ + digest_size; }
    const std::string& fault() const { return fault_; }

    Span append(std::string_view bytes) {
        attempt([&] {
            if (size_ + bytes.size() + digest_size > max_bytes_)
                throw Error("it is larger than the cache; raise --cache-size");
            if (file_ != nullptr) file_->append(bytes);
        });
        const Span span{size_, bytes.size()};
        size_ += bytes.size();
        return span;
    }

    /// Moves the file into place. Returns false after a failure, and on the ranks that do not write.
    bool commit(const Contents& contents) {
        const Span place = append(to_bytes(contents));
        append(to_bytes(place));
        if (file_ == nullptr) return false;
        attempt([&] {
            // The nested call leaves the lockstep, since only this rank has the file.
            digest_ = core::compute_as(core::current_node(), [&] { return digest(*file_, size_); });
            file_->append(digest_);
            outputs_.commit();
        });
        return !failed_;
    }

    /// Opens the file that was committed. Returns null if another run has removed or replaced it since.
    std::shared_ptr<const File> committed_file() const {
        auto file = open_entry(path_);
        const bool is_own = file && file->size() == file_size() && read_span(*file, {size_, digest_size}) == digest_;
        return is_own ? file : nullptr;
    }

private:
    void attempt(const std::function<void()>& step) {
        try {
            if (!failed_) step();
        } catch (const Error& error) {
            fault_ = error.what();
            failed_ = true;
        }
    }

    fs::path path_;
    std::uint64_t max_bytes_, size_ = 0;
    Outputs outputs_{{.removes_leftovers = false}};
    File* file_ = nullptr;
    std::atomic<bool> failed_ = false;
    std::string digest_, fault_;
};

} // namespace

fs::path Cache::path_of(const std::string& key) const { return folder_ / digest(key).append(cache_entry_suffix); }

std::optional<CacheEntry> Cache::load(const std::string& key, const Codecs& codecs) const {
    const fs::path path = path_of(key);
    const std::shared_ptr<const File> file = open_entry(path);
    if (!all_ranks_have(file ? std::int64_t(file->size()) : 0) || !file) return std::nullopt;
    const auto contents = contents_of(*file);
    const bool sound = contents && contents->name == path.filename();
    if (!all_ranks_have(sound ? 1 : 0) || !sound) return std::nullopt;
    futimens(core::OpenDescriptor(*file).number(), nullptr); // This marks the entry as used.

    std::string_view facts = contents->facts;
    CacheEntry entry{{}, take_datum(facts).get<Datum::Object>(), contents->warnings, contents->said};
    for (std::size_t index = 0; index < codecs.size(); ++index)
        entry.values.push_back(contents->values.at(index).open(file, codecs[index]));
    return entry;
}

std::string Cache::store(const std::string& key, CacheEntry& entry, const Codecs& codecs,
                         const std::function<bool()>& is_still_valid) const {
    std::vector<RecordMaker> makers;
    for (std::size_t index = 0; index < codecs.size(); ++index) {
        auto maker = records_of(entry.values[index], codecs[index]);
        if (!maker) return {};
        makers.push_back(std::move(*maker));
    }
    const fs::path path = path_of(key);
    const core::Lockstep* lockstep = core::current_lockstep();
    EntryWriter writer(path, max_bytes_, lockstep == nullptr || lockstep->is_first());
    Contents contents{path.filename(), {}, {}, entry.warnings, entry.said};
    append_datum(entry.facts, contents.facts);
    for (std::size_t index = 0; index < makers.size(); ++index) {
        RecordMaker& maker = makers[index];
        maker.steps.first_rank_only = true;
        maker.make = [&, make = std::move(maker.make)](std::size_t step) {
            return writer.has_failed() ? Record() : make(step);
        };
        contents.values.push_back(archive(entry.values[index].type(), maker,
                                          [&](std::string_view segment) { return writer.append(segment); }));
    }
    const bool is_valid = is_still_valid();
    if (!all_ranks_have(is_valid ? 1 : 0) || !is_valid) return {};
    if (!writer.commit(contents)) return writer.fault();
    const auto file = lockstep == nullptr ? writer.committed_file() : nullptr;
    for (std::size_t index = 0; index < makers.size() && file; ++index)
        if (entry.values[index].is<Volume>()) entry.values[index] = contents.values[index].open(file, {});
    count_cache_entry(folder_, std::int64_t(writer.file_size()), max_bytes_);
    return {};
}

} // namespace voxflow::storage
