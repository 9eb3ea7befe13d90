# bench with one variant that is slow on purpose.
add_executable(slow-bench
  ${PROJECT_SOURCE_DIR}/bench/cli/main.c ${CMAKE_CURRENT_LIST_DIR}/slow_variant.c)
target_link_libraries(slow-bench PRIVATE kr_bench)
target_link_options(slow-bench PRIVATE LINKER:--wrap=kr_surface_edges)
add_dependencies(bench.project.slower_bench slow-bench)
