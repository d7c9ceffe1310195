#include "storage/cache.hpp"

#include "core/running_node.hpp"
#include "storage/archive.hpp"
#include "storage/digest.hpp"

#include <voxflow/volume/volume.hpp>

#include <sys/stat.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace voxflow::detail {
namespace {

/// An entry is this line, the parts of its values, its `Contents`, their `Span`, and the digest of all that.
constexpr std::string_view entry_format = "voxflow cache 1\n", entry_suffix = ".vxcache";
constexpr std::uint64_t digest_size = 32;

struct Contents {
    std::string name;                   ///< of the file, which a copy under another key would not match
    std::vector<ArchivedValue> outputs; ///< those that are wanted
    std::string facts;
    std::vector<std::string> warnings, said;

    auto fields() { return std::tie(name, outputs, facts, warnings, said); }
};

bool all_ranks_have(std::int64_t number) { return team_in_step() == nullptr || team_in_step()->agree(number); }

/// Nothing for a file that is damaged or of another format.
std::optional<Contents> contents_of(const File& file) {
    if (file.size() < entry_format.size() + sizeof(Span) + digest_size) return std::nullopt;
    const std::uint64_t size = file.size() - digest_size;
    if (digest(file, size) != read_span(file, {size, digest_size}) ||
        read_span(file, {0, entry_format.size()}) != entry_format)
        return std::nullopt;
    return from_bytes<Contents>(
        read_span(file, from_bytes<Span>(read_span(file, {size - sizeof(Span), sizeof(Span)}))));
}

/// Readers and generators have no inputs, and a local operator turns volumes into volumes without reading them.
bool is_worth_storing(const NodeCall& call) {
    if (!call.files_read.empty() || !call.files_made.empty()) return false; // the key could not have known of them
    const auto is_other = [](const Value& value) { return value && !value.is<Volume>(); };
    return current_account()->reads_voxels || std::ranges::any_of(call.outputs, is_other) ||
           std::ranges::any_of(call.inputs, [&](const auto& values) { return std::ranges::any_of(values, is_other); });
}

/// Writes an entry. After a failure it takes the rest in silence, since other ranks go on sending.
class EntryWriter {
public:
    EntryWriter(const fs::path& path, std::int64_t max_bytes, bool active) : max_bytes_(std::uint64_t(max_bytes)) {
        if (active) attempt([&] { file_ = &outputs_.create(path); });
        append(entry_format);
    }

    bool has_failed() const { return failed_; }
    const std::string& fault() const { return fault_; }

    Span append(std::string_view bytes) {
        attempt([&] {
            if (size_ + bytes.size() + digest_size > max_bytes_)
                throw Error("it is larger than the cache; raise --cache-size");
            if (file_ != nullptr) file_->append(bytes);
        });
        return {std::exchange(size_, size_ + bytes.size()), bytes.size()};
    }

    /// Returns the file, or null if there is none.
    std::shared_ptr<const File> commit(const Contents& contents) {
        append(to_bytes(append(to_bytes(contents))));
        std::shared_ptr<const File> written;
        if (file_ != nullptr)
            attempt([&] {
                file_->append(charged(current_account(), [&] { return digest(*file_, size_); })); // on this rank alone
                auto own = std::make_shared<File>(dup(file_->descriptor()), file_->name());
                outputs_.commit();
                written = std::move(own);
            });
        return written;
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

    std::uint64_t max_bytes_, size_ = 0;
    Outputs outputs_;
    File* file_ = nullptr;
    std::atomic<bool> failed_ = false;
    std::string fault_;
};

} // namespace

bool Cache::perform(NodeCall& call) {
    const Declaration& declaration = *call.node.declaration;
    const bool leads_on = std::ranges::find(call.wanted, true) != call.wanted.end();
    if (declaration.sink && !leads_on) return call.run(), false;
    std::string key = keys_.of(call);
    const bool storable = !key.empty() && !declaration.sink && call.node.role == Node::Role::operation &&
                          !std::ranges::all_of(call.inputs, &std::vector<Value>::empty);
    std::string wanted;
    for (const bool one : call.wanted) wanted += one ? '1' : '0';
    const fs::path path = folder_ / digest(key + wanted).append(entry_suffix);

    const bool found = storable && load(path, call);
    if (!found) call.run();
    if (!found && storable && is_worth_storing(call)) store(path, call);
    key = keys_.with_files(key, call.files_read);
    for (std::size_t output = 0; output < call.outputs.size() && !key.empty(); ++output)
        call.output_keys[output] = digest(key + to_bytes(output));
    return found;
}

bool Cache::load(const fs::path& path, NodeCall& call) const {
    std::shared_ptr<const File> file;
    try {
        file = std::make_shared<File>(File::open(path));
    } catch (const Error&) { // there is none yet
    }
    if (!all_ranks_have(file ? std::int64_t(file->size()) : 0) || !file) return false;
    const auto contents = contents_of(*file);
    const bool sound = contents && contents->name == path.filename();
    if (!all_ranks_have(sound ? 1 : 0) || !sound) return false;
    futimens(file->descriptor(), nullptr);

    auto archived = contents->outputs.begin();
    for (std::size_t output = 0; output < call.wanted.size(); ++output)
        if (call.wanted[output])
            call.outputs[output] = archived++->open(file, call.node.declaration->outputs[output].codec);
    std::string_view facts = contents->facts;
    call.facts = take_datum(facts).get<Datum::Object>();
    call.said = contents->said;
    for (const std::string& warning : contents->warnings) call.warn(warning);
    return true;
}

void Cache::store(const fs::path& path, NodeCall& call) {
    std::vector<std::pair<std::size_t, Pieces>> values;
    for (std::size_t output = 0; output < call.wanted.size(); ++output) {
        if (!call.wanted[output]) continue;
        auto pieces = pieces_of(call.outputs[output], call.node.declaration->outputs[output].codec);
        if (!pieces) return;
        values.emplace_back(output, std::move(*pieces));
    }
    const Team* team = team_in_step();
    EntryWriter writer(path, max_bytes_, team == nullptr || team->is_first());
    Contents contents{path.filename(), {}, {}, call.warnings, call.said};
    append_datum(call.facts, contents.facts);
    for (auto& [output, pieces] : values) {
        pieces.steps.first_rank_only = true;
        pieces.make = [&, make = std::move(pieces.make)](std::size_t index) {
            return writer.has_failed() ? Piece() : make(index);
        };
        contents.outputs.push_back(
            archive(call.outputs[output].type(), pieces, [&](std::string_view part) { return writer.append(part); }));
    }
    if (!keys_.files_unchanged())
        return call.warn("an input file has changed during the run, so the result is not cached");
    const auto file = writer.commit(contents);
    if (writer.has_failed()) call.warn("the result is not cached: " + writer.fault());
    if (!file) return;
    trim();
    // Reading a volume back spares making its bricks again, and frees what they were made from.
    for (std::size_t index = 0; index < values.size() && team == nullptr; ++index)
        if (Value& value = call.outputs[values[index].first]; value.is<Volume>())
            value = contents.outputs[index].open(file, {});
}

void Cache::trim() const {
    std::error_code error; // another run may be trimming too
    std::vector<std::tuple<fs::file_time_type, fs::path, std::uintmax_t>> entries;
    std::uintmax_t total = 0;
    for (const auto& entry : fs::directory_iterator(folder_, error)) {
        const std::uintmax_t size = entry.file_size(error);
        if (error || entry.path().extension() != entry_suffix) continue;
        entries.emplace_back(entry.last_write_time(error), entry.path(), size);
        total += size;
    }
    std::ranges::sort(entries);
    for (const auto& [used, path, size] : entries)
        if (total > std::uintmax_t(max_bytes_) && (fs::remove(path, error) || !error)) total -= size;
}

} // namespace voxflow::detail
