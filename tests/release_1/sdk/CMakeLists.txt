cmake_minimum_required(VERSION 3.25)
project(names LANGUAGES CXX)

find_package(voxflow 1.0 REQUIRED)

# With these, a parameter that becomes narrower or changes its sign is an error. They do not apply to the SDK's headers.
set(strict -Werror=conversion -Werror=sign-conversion)

add_executable(names names.cpp)
target_compile_options(names PRIVATE ${strict})
target_link_libraries(names PRIVATE voxflow::sdk)

# OpenVDB's headers are slow to compile, so one object serves both a library and a plugin.
add_library(grid_code OBJECT grids.cpp)
set_target_properties(grid_code PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(grid_code PRIVATE ${strict})
target_link_libraries(grid_code PRIVATE voxflow::vdb)

add_library(grid_library SHARED $<TARGET_OBJECTS:grid_code>)
target_link_libraries(grid_library PRIVATE voxflow::vdb)
target_link_options(grid_library PRIVATE LINKER:--no-undefined)

voxflow_add_plugin(grids $<TARGET_OBJECTS:grid_code>)

# The test writes a source for each header of headers.json into alone/.
file(GLOB alone alone/*.cpp)
if(alone)
    add_library(alone OBJECT EXCLUDE_FROM_ALL ${alone})
    target_compile_options(alone PRIVATE -fsyntax-only)
    target_link_libraries(alone PRIVATE voxflow::sdk)
endif()

enable_testing()
add_test(NAME names COMMAND names)
add_test(NAME grids COMMAND voxflow::runner run ${PROJECT_SOURCE_DIR}/grids.json --plugin-path $<TARGET_FILE_DIR:grids>)
set_tests_properties(grids PROPERTIES PASS_REGULAR_EXPRESSION "voxels: 400\n")
