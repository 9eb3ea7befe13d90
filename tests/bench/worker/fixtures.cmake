foreach(module faulty_plugin echo_peer)
  add_library(${module} MODULE ${CMAKE_CURRENT_LIST_DIR}/${module}.c)
  target_include_directories(${module} PRIVATE ${PROJECT_SOURCE_DIR}/kernels/include)
  target_compile_definitions(${module} PRIVATE _GNU_SOURCE)
  set_target_properties(${module} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  add_dependencies(bench.contestants.worker ${module})
endforeach()

# bench with one variant that is wrong on purpose.
add_executable(faulty-bench
  ${PROJECT_SOURCE_DIR}/bench/cli/main.c ${CMAKE_CURRENT_LIST_DIR}/faulty_variant.c)
target_link_libraries(faulty-bench PRIVATE kr_bench)
target_link_options(faulty-bench PRIVATE LINKER:--wrap=kr_surface_edges)
add_dependencies(bench.cli.run_faults faulty-bench faulty_plugin)
