#include "loader/catalog.hpp"

#include "loader/manifest.hpp"

#include <voxflow/loader/plugin.hpp>

#include <boost/dll/shared_library.hpp>

#include <dlfcn.h>

#include <map>
#include <set>

namespace fs = std::filesystem;

namespace voxflow::detail {

/// What a plugin has registered.
struct Registry {
    std::map<std::string, Declaration, std::less<>> operators;
    std::map<std::pair<std::string, std::string>, std::shared_ptr<const void>> formats;
};

struct Plugin {
    fs::path library;
    Manifest manifest;
    enum class State { unloaded, loaded, broken } state = State::unloaded;
    Registry registry = {};

    bool offers(std::string_view name) const {
        return std::ranges::any_of(manifest.entries, [&](const Manifest::Entry& entry) {
            return entry.kind == OperatorEntry::kind && entry.name == name;
        });
    }
};

void add_operator(Registry& registry, std::string_view name, void (*declare)(Operator&)) {
    const auto [place, is_new] = registry.operators.try_emplace(std::string(name));
    try {
        if (!is_new) throw Error("it is registered twice");
        if (name.empty() || name.find_first_of(":. \n") != std::string_view::npos)
            throw Error("its name is empty or holds a colon, a dot or a space");
        place->second.name = name;
        Operator op(place->second);
        declare(op);
        if (!place->second.run) throw Error("its declaration never calls run");
    } catch (const std::exception& error) {
        throw Error("operator \"{}\": {}", name, error.what());
    }
}

void add_format(Registry& registry, std::string_view kind, std::string_view suffix,
                std::shared_ptr<const void> format) {
    registry.formats[{std::string(kind), std::string(suffix)}] = std::move(format);
}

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
        if (entry.kind == OperatorEntry::kind && earlier != plugins_.end())
            warn_(fmt::format("{}: \"{}\" means the operator of {}; write \"{}:{}\" for this one", library.string(),
                              entry.name, (*earlier)->library.string(), manifest.name, entry.name));
    }
    plugins_.push_back(std::make_unique<Plugin>(Plugin{library, std::move(manifest)}));
}

bool Catalog::load(Plugin& plugin) const {
    const std::lock_guard lock(loading_);
    if (plugin.state != Plugin::State::unloaded) return plugin.state == Plugin::State::loaded;
    plugin.state = Plugin::State::broken;
    try {
        // Values may outlive the catalog, and their code lives in the library: RTLD_NODELETE keeps it.
        const auto mode = boost::dll::load_mode::type(boost::dll::load_mode::rtld_now | RTLD_NODELETE);
        const boost::dll::shared_library library(plugin.library, mode);
        library.get<void(Registry*)>("voxflow_register")(&plugin.registry);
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

const Declaration* Catalog::find(std::string_view name) const {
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
            if (entry.kind != OperatorEntry::kind || plugin->state == Plugin::State::broken) continue;
            const bool taken = std::ranges::find(names, entry.name) != names.end();
            names.push_back(taken ? plugin->manifest.name + ":" + entry.name : entry.name);
        }
    return names;
}

const void* Catalog::find_format(std::string_view kind, const fs::path& file) const {
    std::vector<std::pair<Plugin*, const Manifest::Entry*>> fitting;
    for (const auto& plugin : plugins_)
        for (const Manifest::Entry& entry : plugin->manifest.entries)
            if (entry.kind == kind && has_suffix(file, entry.name)) fitting.emplace_back(plugin.get(), &entry);
    std::ranges::stable_sort(fitting, std::greater{}, [](const auto& fit) { return fit.second->name.size(); });
    for (const auto& [plugin, entry] : fitting)
        if (load(*plugin)) return plugin->registry.formats.at({entry->kind, entry->name}).get();
    return nullptr;
}

std::vector<std::string> Catalog::suffixes(std::string_view kind) const {
    std::set<std::string> found;
    for (const auto& plugin : plugins_)
        for (const Manifest::Entry& entry : plugin->manifest.entries)
            if (entry.kind == kind) found.insert(entry.name);
    return {found.begin(), found.end()};
}

std::vector<fs::path> Catalog::format_libraries() const {
    std::vector<fs::path> libraries;
    for (const auto& plugin : plugins_)
        if (std::ranges::any_of(plugin->manifest.entries,
                                [](const auto& entry) { return entry.kind != OperatorEntry::kind; }))
            libraries.push_back(plugin->library);
    return libraries;
}

} // namespace voxflow::detail
