find_package(doctest REQUIRED)

# Operators that misbehave or watch the runtime, and a library that is no plugin.
foreach(name probe stranger)
    add_library(${name} MODULE support/${name}_plugin.cpp)
    target_link_libraries(${name} PRIVATE voxflow::sdk)
    set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name})
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS framework/*_test.cpp plugins/*_test.cpp system/*_test.cpp)
list(APPEND sources support/doctest_main.cpp support/support.cpp support/solids.cpp)
add_executable(voxflow_tests ${sources})
set_source_files_properties(support/doctest_main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
target_include_directories(voxflow_tests PRIVATE . ${PROJECT_SOURCE_DIR}/framework ${PROJECT_SOURCE_DIR}/plugins)
target_compile_options(voxflow_tests PRIVATE -O1 ${VOXFLOW_TEMPLATE_OPTIONS})
target_precompile_headers(voxflow_tests PRIVATE ${VOXFLOW_COMMON_HEADERS} <doctest/doctest.h>)
target_compile_definitions(voxflow_tests PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}" SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                 DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
get_property(plugin_code GLOBAL PROPERTY VOXFLOW_PLUGIN_CODE)
target_link_libraries(voxflow_tests PRIVATE ${plugin_code} doctest::doctest TBB::tbb)

# The install test builds these as projects of their own. This is only for the linter.
file(GLOB outside_sources ${PROJECT_SOURCE_DIR}/plugins/example/*.cpp)
add_library(voxflow_outside OBJECT ${outside_sources})
add_library(voxflow_outside_1 OBJECT release_1/plugin/survey.cpp)
target_link_libraries(voxflow_outside PRIVATE voxflow::vdb)
target_link_libraries(voxflow_outside_1 PRIVATE voxflow::sdk)

add_subdirectory(fuzz)

add_custom_target(tests DEPENDS voxflow_tests voxflow_runner voxflow_plugins probe stranger)

# One test for each file, so that they run side by side.
list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
foreach(source ${sources})
    file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    add_test(NAME ${name} COMMAND voxflow_tests --source-file=*tests/${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT ${VOXFLOW_TEST_SECONDS} FAIL_REGULAR_EXPRESSION "assertions: +0 ")
endforeach()

file(GLOB_RECURSE scripts RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.py)
foreach(name ${scripts})
    add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900
                         ENVIRONMENT "VOXFLOW=$<TARGET_FILE:voxflow_runner>;VOXFLOW_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
