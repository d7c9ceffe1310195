# find_package(voxflow) gives the targets voxflow::sdk, voxflow::vdb and voxflow::runner, and voxflow_add_plugin.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
include(${CMAKE_CURRENT_LIST_DIR}/find_openvdb.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/voxflow-targets.cmake)

# voxflow_add_plugin(name sources...) builds name.so. It depends on OpenVDB only if it uses it, and is optimised
# unless the project asks for another build type.
function(voxflow_add_plugin name)
    add_library(${name} MODULE ${ARGN})
    set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET default)
    target_compile_options(${name} PRIVATE $<$<STREQUAL:$<CONFIG>,>:-O2>)
    target_link_libraries(${name} PRIVATE voxflow::sdk voxflow::vdb)
    target_link_options(${name} PRIVATE LINKER:--no-undefined LINKER:--as-needed)
endfunction()
