find_package(doctest REQUIRED)

# The probe has operators that misbehave or watch the runtime. The stranger is a library that is no plugin.
foreach(name probe stranger)
    add_library(${name} MODULE support/${name}_plugin.cpp)
    target_link_libraries(${name} PRIVATE voxflow::sdk)
    set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
endforeach()

voxflow_stand_in(absent absent libabsent-dev .absent)
set_target_properties(absent PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/absent)

# This archive holds the helpers and the code of all plugins. A test program takes from it what it calls.
get_property(plugin_code GLOBAL PROPERTY VOXFLOW_PLUGIN_CODE)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "_plugin\\.cpp$")
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/framework)
target_compile_options(test_support PUBLIC -O1 ${VOXFLOW_TEMPLATE_OPTIONS})
target_compile_definitions(test_support PUBLIC BUILD_DIR="${PROJECT_BINARY_DIR}" SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(test_support PUBLIC ${plugin_code} BZip2::BZip2 doctest::doctest TBB::tbb)
target_precompile_headers(test_support PRIVATE ${VOXFLOW_COMMON_HEADERS} <doctest/doctest.h>)
set_source_files_properties(support/doctest_main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                                SKIP_PRECOMPILE_HEADERS ON)

add_custom_target(tests)

# Builds the program test_NAME from the C++ tests below a folder. Each file is a test of its own for CTest, so that
# they run side by side.
function(voxflow_test_program name folder)
    file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    if(NOT sources)
        return()
    endif()
    add_executable(test_${name} ${sources})
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    # Tests use the same templates over and over, so several files compile together in little more time than one.
    set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON)
    target_compile_options(test_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    target_link_libraries(test_${name} PRIVATE test_support)
    target_link_options(test_${name} PRIVATE LINKER:--as-needed)
    target_precompile_headers(test_${name} REUSE_FROM test_support)
    add_dependencies(test_${name} voxflow_runner voxflow_plugins probe stranger absent)
    add_dependencies(tests test_${name})
    foreach(source ${sources})
        add_test(NAME ${source} COMMAND test_${name} --source-file=*tests/${source})
        set_tests_properties(${source} PROPERTIES TIMEOUT ${VOXFLOW_TEST_SECONDS}
                                                  FAIL_REGULAR_EXPRESSION "assertions: +0 ")
    endforeach()
endfunction()

voxflow_test_program(framework framework)
target_link_libraries(test_framework PRIVATE muparser::muparser)
voxflow_test_program(system system)
file(GLOB plugins RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/plugins CONFIGURE_DEPENDS plugins/*)
get_property(left_out GLOBAL PROPERTY VOXFLOW_PLUGINS_LEFT_OUT)
list(REMOVE_ITEM plugins "" ${left_out})
foreach(plugin ${plugins})
    voxflow_test_program(${plugin} plugins/${plugin})
endforeach()

file(GLOB_RECURSE scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.py)
# The tests of the Python package run in the Python that it is built for.
set(package_scripts ${scripts})
list(FILTER package_scripts INCLUDE REGEX "^framework/python/")
list(REMOVE_ITEM scripts ${package_scripts})
if(TARGET voxflow_python)
    add_dependencies(tests voxflow_python probe)
    foreach(name ${package_scripts})
        add_test(NAME ${name} COMMAND ${VOXFLOW_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
            "VOXFLOW=$<TARGET_FILE:voxflow_runner>;VOXFLOW_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
    endforeach()
endif()
foreach(name ${scripts})
    add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900
                         ENVIRONMENT "VOXFLOW=$<TARGET_FILE:voxflow_runner>;VOXFLOW_BUILD=${PROJECT_BINARY_DIR}")
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support)
endforeach()
list(JOIN VOXFLOW_DEMO_PLUGINS " " demo_plugins)
set_property(TEST system/demo_test.py APPEND PROPERTY ENVIRONMENT "VOXFLOW_DEMO_PLUGINS=${demo_plugins}")

# Tests build these folders as projects of their own. The targets here only offer their sources to the linter.
function(voxflow_outside_sources name)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(outside_${name} OBJECT ${sources})
    target_link_libraries(outside_${name} PRIVATE voxflow::vdb)
endfunction()

voxflow_outside_sources(example ${PROJECT_SOURCE_DIR}/plugins/example/*.cpp)
foreach(project example plugin witness)
    voxflow_outside_sources(release_1_${project} release_1/${project}/*.cpp)
endforeach()
# Each of these two defines a plugin, so they cannot be joined into one source.
voxflow_outside_sources(release_1_names release_1/sdk/names.cpp)
voxflow_outside_sources(release_1_grids release_1/sdk/grids.cpp)
voxflow_outside_sources(release_2_sdk release_2/sdk/*.cpp)

add_subdirectory(fuzz)
