# This plugin is meant to be copied. Build it against an installed voxflow:
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
#   voxflow run example.json --plugin-path build
cmake_minimum_required(VERSION 3.25)
project(example LANGUAGES CXX)

find_package(voxflow 1.1 REQUIRED)
voxflow_add_plugin(example plugin.cpp slope.cpp heal.cpp twist.cpp fog.cpp)

enable_testing()
add_executable(example_test example_test.cpp)
target_link_libraries(example_test PRIVATE voxflow::sdk)
add_test(NAME example COMMAND example_test $<TARGET_FILE_DIR:example>)
