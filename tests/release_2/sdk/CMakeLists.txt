cmake_minimum_required(VERSION 3.25)
project(additions LANGUAGES CXX)

find_package(voxflow 1.1 REQUIRED)
voxflow_add_plugin(additions heal.cpp names.cpp further_names.cpp)

# One compilation spares parsing the headers three times. Its order lets names.cpp see only <voxflow/voxflow.hpp>.
set_target_properties(additions PROPERTIES UNITY_BUILD ON)
# With these, a parameter that becomes narrower or changes its sign is an error. They do not apply to the SDK's headers.
target_compile_options(additions PRIVATE -Werror=conversion -Werror=sign-conversion)
