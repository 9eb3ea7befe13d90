add_executable(mistaken_solution ${CMAKE_CURRENT_LIST_DIR}/solutions/mistaken.c)
# It is started thousands of times, and its mistakes are for bench to find.
target_compile_options(mistaken_solution PRIVATE -fno-sanitize=all)
target_link_options(mistaken_solution PRIVATE -fno-sanitize=all)
add_executable(example_surface ${PROJECT_SOURCE_DIR}/docs/examples/surface.c)
add_dependencies(bench.engine.check.mistakes mistaken_solution)
add_dependencies(bench.engine.check.stored mistaken_solution example_surface)
add_dependencies(bench.engine.check.correct example_surface)
