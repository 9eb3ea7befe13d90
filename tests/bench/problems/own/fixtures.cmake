add_library(planted_problem MODULE ${CMAKE_CURRENT_LIST_DIR}/planted.c)
target_include_directories(planted_problem PRIVATE ${PROJECT_BINARY_DIR}/include)
target_link_libraries(planted_problem PRIVATE m)
set_target_properties(planted_problem PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
# Its bugs are for bench to find, and not for a sanitizer.
target_compile_options(planted_problem PRIVATE -fno-sanitize=all)
add_dependencies(bench.problems.own.check planted_problem)
add_dependencies(bench.problems.own.run planted_problem)
