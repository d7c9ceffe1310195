#include "loader/catalog.hpp"

#include "loader/manifest.hpp"
#include "loader/registry.hpp"

#include <boost/dll/shared_library.hpp>

#include <dlfcn.h>

#include <charconv>
#include <fstream>
#include <set>

namespace fs = std::filesystem;

namespace voxflow::loader {

namespace {

/// A format may list a signature, such as "@128:DICM", among its suffixes.
bool is_signature(std::string_view name) { return name.starts_with('@'); }

/// Returns whether a regular file has a signature's text at its offset.
bool has_signature(const fs::path& file, std::string_view signature) {
    const std::string_view text = signature.substr(signature.find(':') + 1);
    std::streamoff offset = 0;
    std::from_chars(signature.data() + 1, signature.data() + signature.size(), offset);
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) return false;
    std::string found(text.size(), '\0');
    return std::ifstream(file, std::ios::binary).seekg(offset).read(found.data(), std::ssize(found)) && found == text;
}

} // namespace

struct Plugin {
    fs::path library;
    Manifest manifest;
    enum class State { unloaded, loaded, broken } state = State::unloaded;
    detail::Registry registry = {};

    bool offers(std::string_view name) const {
        return std::ranges::any_of(manifest.entries, [&](const Manifest::Entry& entry) {
            return entry.kind == detail::OperatorEntry::kind && entry.name == name;
        });
    }
};

Catalog::Catalog(const std::vector<fs::path>& folders, Warn warn) : warn_(std::move(warn)) {
    for (const fs::path& folder : folders) {
        std::error_code error;
        std::set<fs::path> libraries;
        for (const auto& entry : fs::directory_iterator(folder, error))
            if (entry.path().extension() == ".so") libraries.insert(entry.path());
        if (error) warn_(fmt::format("{}: cannot look for plugins here: {}", folder.string(), error.message()));
        for (const fs::path& library : libraries) {
            try {
                add(fs::canonical(library));
            } catch (const std::exception& fault) {
                warn_(fmt::format("{}: not loaded: {}", library.string(), fault.what()));
            }
        }
    }
}

Catalog::~Catalog() = default;

void Catalog::add(const fs::path& library) {
    if (std::ranges::any_of(plugins_, [&](const auto& plugin) { return plugin->library == library; })) return;
    Manifest manifest = Manifest::read(library);
    manifest.require_compatible();
    for (const auto& earlier : plugins_)
        if (earlier->manifest.name == manifest.name)
            throw Error("{} comes first and is named \"{}\" too", earlier->library.string(), manifest.name);
    for (const Manifest::Entry& entry : manifest.entries) {
        const auto earlier =
            std::ranges::find_if(plugins_, [&](const auto& other) { return other->offers(entry.name); });
        if (entry.kind == detail::OperatorEntry::kind && earlier != plugins_.end())
            warn_(fmt::format("{}: \"{}\" means the operator of {}; write \"{}:{}\" for this one", library.string(),
                              entry.name, (*earlier)->library.string(), manifest.name, entry.name));
    }
    plugins_.push_back(std::make_unique<Plugin>(Plugin{library, std::move(manifest)}));
}

bool Catalog::load(Plugin& plugin) const {
    const std::lock_guard lock(loading_);
    if (plugin.state != Plugin::State::unloaded) return plugin.state == Plugin::State::loaded;
    plugin.state = Plugin::State::broken;
    plugin.registry.sdk_minor = plugin.manifest.sdk_minor().value();
    try {
        // Values may outlive the catalog, and their code lives in the library: RTLD_NODELETE keeps it.
        const auto mode = boost::dll::load_mode::type(boost::dll::load_mode::rtld_now | RTLD_NODELETE);
        const boost::dll::shared_library library(plugin.library, mode);
        library.get<void(detail::Registry*)>("voxflow_register")(&plugin.registry);
    } catch (const std::exception& error) {
        warn_(fmt::format("{}: not loaded: {}", plugin.library.string(), error.what()));
        return false;
    } catch (...) {
        warn_(fmt::format("{}: not loaded: it threw something that is no std::exception", plugin.library.string()));
        return false;
    }
    for (auto& [name, declaration] : plugin.registry.operators) {
        declaration.plugin = plugin.manifest.name;
        declaration.library = plugin.library;
    }
    plugin.state = Plugin::State::loaded;
    return true;
}

const detail::Declaration* Catalog::find(std::string_view name) const {
    const std::size_t colon = name.find(':');
    const bool exact = colon != std::string_view::npos;
    const std::string_view bare = exact ? name.substr(colon + 1) : name;
    for (const auto& plugin : plugins_) {
        if ((exact && plugin->manifest.name != name.substr(0, colon)) || !plugin->offers(bare) || !load(*plugin))
            continue;
        const auto found = plugin->registry.operators.find(bare);
        if (found != plugin->registry.operators.end()) return &found->second;
    }
    return nullptr;
}

std::vector<std::string> Catalog::operator_names() const {
    const std::lock_guard lock(loading_);
    std::vector<std::string> names;
    for (const auto& plugin : plugins_)
        for (const Manifest::Entry& entry : plugin->manifest.entries) {
            if (entry.kind != detail::OperatorEntry::kind || plugin->state == Plugin::State::broken) continue;
            const bool taken = std::ranges::find(names, entry.name) != names.end();
            names.push_back(taken ? plugin->manifest.name + ":" + entry.name : entry.name);
        }
    return names;
}

const void* Catalog::find_format(std::string_view kind, const fs::path& file, const FormatTest& is_suitable,
                                 std::string_view asking_plugin) const {
    struct Offer {
        Plugin* plugin;
        std::string suffix;
    };
    std::vector<Offer> offers;
    const auto gather = [&](auto fits) {
        for (const auto& plugin : plugins_)
            for (const Manifest::Entry& entry : plugin->manifest.entries)
                if (entry.kind == kind && fits(entry.name)) offers.push_back({plugin.get(), entry.name});
    };
    gather([&](std::string_view name) { return has_suffix(file, name); });
    if (offers.empty()) gather([&](std::string_view name) { return is_signature(name) && has_signature(file, name); });
    std::ranges::stable_sort(offers, std::greater{}, [&](const Offer& offer) {
        return std::pair(offer.suffix.size(), offer.plugin->manifest.name != asking_plugin);
    });
    const bool for_sdk_10 = std::ranges::any_of(plugins_, [&](const auto& plugin) {
        return plugin->manifest.name == asking_plugin && plugin->manifest.sdk_minor() == 0U;
    });
    for (const Offer& offer : offers) {
        if (!has_suitable_format(*offer.plugin, kind, offer.suffix, is_suitable)) continue;
        const detail::Registry::Format& format = offer.plugin->registry.formats.at({std::string(kind), offer.suffix});
        return (for_sdk_10 ? format.of_sdk_10 : format.of_today).get();
    }
    return nullptr;
}

bool Catalog::has_suitable_format(Plugin& plugin, std::string_view kind, const std::string& suffix,
                                  const FormatTest& is_suitable) const {
    if (!load(plugin)) return false;
    return !is_suitable || is_suitable(plugin.registry.formats.at({std::string(kind), suffix}).of_today.get());
}

std::vector<std::string> Catalog::suffixes(std::string_view kind, const FormatTest& is_suitable) const {
    std::set<std::string> found;
    for (const auto& plugin : plugins_)
        for (const Manifest::Entry& entry : plugin->manifest.entries) {
            if (entry.kind != kind || is_signature(entry.name)) continue;
            if (!is_suitable || has_suitable_format(*plugin, kind, entry.name, is_suitable)) found.insert(entry.name);
        }
    return {found.begin(), found.end()};
}

std::optional<std::string> Catalog::first_offer(std::string_view kind) const {
    for (const auto& plugin : plugins_)
        for (const Manifest::Entry& entry : plugin->manifest.entries)
            if (entry.kind == kind) return entry.name;
    return std::nullopt;
}

std::vector<fs::path> Catalog::format_libraries() const {
    std::vector<fs::path> libraries;
    for (const auto& plugin : plugins_)
        if (std::ranges::any_of(plugin->manifest.entries,
                                [](const auto& entry) { return entry.kind != detail::OperatorEntry::kind; }))
            libraries.push_back(plugin->library);
    return libraries;
}

} // namespace voxflow::loader
