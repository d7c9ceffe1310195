#include "storage/records/datum_bytes.hpp"

#include <voxflow/core/serialise.hpp>

namespace voxflow::storage {
namespace {

enum class DatumTag : char { null, flag, integer, number, text, list, object };

template <class T>
T taken(std::string_view& bytes) {
    T value{};
    deserialise(bytes, value);
    return value;
}

} // namespace

void append_datum(const Datum& datum, std::string& bytes) {
    const auto put = [&](DatumTag tag, const auto& value) {
        serialise(tag, bytes);
        serialise(value, bytes);
    };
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
        for (const Member& member : *object) {
            serialise(member.name, bytes);
            append_datum(member.value, bytes);
        }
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

} // namespace voxflow::storage
