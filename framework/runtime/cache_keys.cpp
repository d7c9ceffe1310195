#include "runtime/cache_keys.hpp"

#include "loader/locations.hpp"
#include "storage/digest.hpp"

#include <sys/stat.h>

namespace voxflow::detail {
namespace {

enum class DatumTag : char { null, flag, integer, number, text, list, object };

template <class T>
T taken(std::string_view& bytes) {
    T value{};
    deserialise(bytes, value);
    return value;
}

} // namespace

CacheKeys::Stamp CacheKeys::stamp_of(const std::filesystem::path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
    return {std::int64_t(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

std::string CacheKeys::content_of(const std::filesystem::path& path) {
    {
        const std::lock_guard lock(mutex_);
        if (const auto found = files_.find(path); found != files_.end()) return found->second.digest;
    }
    Known known{stamp_of(path), "no file"}; // a folder or a glob counts by the files that its reader names
    if (known.stamp.front() != 0) {
        const File file = File::open(path);
        known.digest = digest(file, file.size());
    }
    const std::lock_guard lock(mutex_);
    return files_.emplace(path, std::move(known)).first->second.digest;
}

std::string CacheKeys::of(const NodeCall& call) {
    const Declaration& declaration = *call.node.declaration;
    std::string bytes = to_bytes(call.input_keys);
    for (const auto& keys : call.input_keys)
        if (std::ranges::any_of(keys, &std::string::empty)) return {};
    serialise(declaration.name, bytes);
    append_datum(call.arguments.values, bytes);
    std::vector<std::filesystem::path> files{own_library()};
    if (const auto conversions = own_library().parent_path() / "libvoxflow_vdb.so"; exists(conversions))
        files.push_back(conversions);
    if (!declaration.library.empty()) files.push_back(declaration.library);
    const auto paths = call.node.paths(BaseType::input_path);
    files.insert(files.end(), paths.begin(), paths.end());
    if (!paths.empty())
        for (const auto& library : call.arguments.catalog->format_libraries()) files.push_back(library);
    return with_files(digest(bytes), files);
}

std::string CacheKeys::with_files(const std::string& key, const std::vector<std::filesystem::path>& files) {
    if (key.empty() || files.empty()) return key;
    std::string bytes = key;
    for (const auto& path : files) bytes += content_of(path);
    return digest(bytes);
}

bool CacheKeys::files_unchanged() const {
    const std::lock_guard lock(mutex_);
    return std::ranges::all_of(files_, [](const auto& file) { return stamp_of(file.first) == file.second.stamp; });
}

void append_datum(const Datum& datum, std::string& bytes) {
    const auto put = [&](DatumTag tag, const auto& value) { serialise(tag, bytes), serialise(value, bytes); };
    if (const auto* flag = datum.get_if<bool>()) {
        put(DatumTag::flag, *flag);
    } else if (const auto* integer = datum.get_if<std::int64_t>()) {
        put(DatumTag::integer, *integer);
    } else if (const auto* number = datum.get_if<double>()) {
        put(DatumTag::number, *number);
    } else if (const auto* text = datum.get_if<std::string>()) {
        put(DatumTag::text, *text);
    } else if (const auto* list = datum.get_if<Datum::List>()) {
        put(DatumTag::list, list->size());
        for (const Datum& item : *list) append_datum(item, bytes);
    } else if (const auto* object = datum.get_if<Datum::Object>()) {
        put(DatumTag::object, object->size());
        for (const Member& member : *object) serialise(member.name, bytes), append_datum(member.value, bytes);
    } else {
        serialise(DatumTag::null, bytes);
    }
}

Datum take_datum(std::string_view& bytes) {
    switch (taken<DatumTag>(bytes)) {
    case DatumTag::flag: return taken<bool>(bytes);
    case DatumTag::integer: return taken<std::int64_t>(bytes);
    case DatumTag::number: return taken<double>(bytes);
    case DatumTag::text: return taken<std::string>(bytes);
    case DatumTag::list: {
        Datum::List list(taken<std::size_t>(bytes));
        for (Datum& item : list) item = take_datum(bytes);
        return list;
    }
    case DatumTag::object: {
        Datum::Object object(taken<std::size_t>(bytes));
        for (Member& member : object) member = {taken<std::string>(bytes), take_datum(bytes)};
        return object;
    }
    case DatumTag::null: break;
    }
    return {};
}

} // namespace voxflow::detail
