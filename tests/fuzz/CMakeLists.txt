# Built for libFuzzer under the preset `sanitize`, and else only offered to the linter.
add_custom_target(fuzzers DEPENDS voxflow_runner voxflow_plugins)

function(voxflow_fuzzer name source)
    add_executable(fuzz_${name} ${source}_fuzz.cpp)
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/framework)
    target_compile_definitions(fuzz_${name} PRIVATE "SUFFIXES=${ARGN}")
    target_link_libraries(fuzz_${name} PRIVATE voxflow::sdk)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer -rdynamic)
    add_dependencies(fuzzers fuzz_${name})
endfunction()

voxflow_fuzzer(pipeline pipeline)
voxflow_fuzzer(mesh mesh)
voxflow_fuzzer(header volume [["nrrd","mha","nii"]])
voxflow_fuzzer(image volume [["tif","png"]])
voxflow_fuzzer(vdb volume [["vdb"]])
voxflow_fuzzer(zarr zarr)
voxflow_fuzzer(cache cache)

# libFuzzer counts only the code that is loaded when it starts.
foreach(pair mesh:io header:io image:io image:images vdb:vdb zarr:zarr)
    string(REPLACE : ";" pair ${pair})
    list(GET pair 0 name)
    list(GET pair 1 plugin)
    add_dependencies(fuzz_${name} voxflow_${plugin}_plugin)
    target_link_options(fuzz_${name} PRIVATE LINKER:--no-as-needed $<TARGET_FILE:voxflow_${plugin}_plugin>)
endforeach()
