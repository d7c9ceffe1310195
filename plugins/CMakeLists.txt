add_custom_target(voxflow_plugins)

# Each folder is a plugin. The example is a project of its own, built against an installed voxflow.
file(GLOB plugins CONFIGURE_DEPENDS */plugin.cpp)
list(FILTER plugins EXCLUDE REGEX "/example/plugin\\.cpp$")
foreach(plugin ${plugins})
    cmake_path(GET plugin PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

# `./dev demo` builds only this target. tests/system/demo_test.py checks that these are just the plugins that it loads.
set(demo_plugins flood_fill io marching_cubes measure preview shapes volume)
set(VOXFLOW_DEMO_PLUGINS ${demo_plugins} PARENT_SCOPE)
add_custom_target(demo)
add_dependencies(demo voxflow_runner)
foreach(plugin ${demo_plugins})
    add_dependencies(demo voxflow_${plugin}_plugin)
endforeach()
