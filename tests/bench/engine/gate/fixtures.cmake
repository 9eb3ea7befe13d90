# Two versions of someone's Google Benchmark program.
find_package(benchmark REQUIRED)
foreach(version old new)
  add_executable(marks-${version} ${CMAKE_CURRENT_LIST_DIR}/marks.cpp)
  target_link_libraries(marks-${version} PRIVATE benchmark::benchmark)
  add_dependencies(bench.engine.gate.gbench marks-${version})
endforeach()
target_compile_definitions(marks-new PRIVATE IS_NEW)
