file(GLOB library_sources CONFIGURE_DEPENDS data/*.cpp geometry/*.cpp loader/*.cpp graph/*.cpp runtime/*.cpp)
add_library(voxflow SHARED ${library_sources})
add_library(voxflow::sdk ALIAS voxflow)
target_include_directories(voxflow PUBLIC include PRIVATE .)
target_include_directories(voxflow SYSTEM PUBLIC ${OpenVDB_INCLUDE_DIRS})
target_compile_features(voxflow PUBLIC cxx_std_20)
# The same bytes on every processor: a fused multiply-add rounds differently.
target_compile_options(voxflow PUBLIC -ffp-contract=off)
target_compile_definitions(voxflow PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(voxflow PUBLIC fmt::fmt
                      PRIVATE Boost::headers muparser::muparser nlohmann_json::nlohmann_json TBB::tbb voxflow_simd
                              ${CMAKE_DL_LIBS})
voxflow_product_source(voxflow)

# A library of its own, since loading OpenVDB takes longer than many a job.
add_library(voxflow_vdb SHARED vdb/from_grid.cpp vdb/to_grid.cpp)
add_library(voxflow::vdb ALIAS voxflow_vdb)
target_include_directories(voxflow_vdb PRIVATE .)
target_link_libraries(voxflow_vdb PUBLIC voxflow OpenVDB::openvdb)
voxflow_product_source(voxflow_vdb)

file(GLOB runner_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(voxflow_runner ${runner_sources})
set_target_properties(voxflow_runner PROPERTIES OUTPUT_NAME voxflow)
target_include_directories(voxflow_runner PRIVATE .)
target_link_libraries(voxflow_runner PRIVATE voxflow Boost::program_options)
voxflow_product_source(voxflow_runner)

foreach(library voxflow voxflow_vdb)
    set_target_properties(${library} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endforeach()
