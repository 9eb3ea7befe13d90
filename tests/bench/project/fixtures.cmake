# bench with one variant that is slow on purpose.
add_executable(slow-bench
  ${PROJECT_SOURCE_DIR}/bench/cli/main.c ${CMAKE_CURRENT_LIST_DIR}/slow_variant.c)
target_link_libraries(slow-bench PRIVATE kr_bench)
target_link_options(slow-bench PRIVATE LINKER:--wrap=kr_surface_edges)
add_dependencies(bench.project.slower_bench slow-bench)

# Other people's programs. Valgrind runs them, so they go without any sanitizer.
find_package(benchmark REQUIRED)
find_package(Threads REQUIRED)
add_executable(project-work ${CMAKE_CURRENT_LIST_DIR}/work.c)
add_executable(project-marks ${CMAKE_CURRENT_LIST_DIR}/marks.cpp)
target_compile_definitions(project-work PRIVATE _GNU_SOURCE)
target_link_libraries(project-work PRIVATE Threads::Threads)
target_link_libraries(project-marks PRIVATE benchmark::benchmark)
foreach(program project-work project-marks)
  target_compile_options(${program} PRIVATE -O2 -g0 -fno-sanitize=all)
  target_link_options(${program} PRIVATE -fno-sanitize=all)
  foreach(test commands costs gate metrics)
    add_dependencies(bench.project.${test} ${program})
  endforeach()
endforeach()
add_dependencies(bench.project.metrics slow-bench)
