add_custom_target(voxflow_plugins)

# Each folder is a plugin. The example is a project of its own, built against an installed voxflow.
file(GLOB plugins CONFIGURE_DEPENDS */plugin.cpp)
list(FILTER plugins EXCLUDE REGEX "/example/plugin\\.cpp$")
foreach(plugin ${plugins})
    cmake_path(GET plugin PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
