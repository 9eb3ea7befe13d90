# Two versions each of someone's Google Benchmark programs.
find_package(benchmark REQUIRED)
foreach(program marks behaviours)
  add_library(${program} OBJECT ${CMAKE_CURRENT_LIST_DIR}/${program}.cpp)
  target_link_libraries(${program} PUBLIC benchmark::benchmark)
  # Their leaks, such as that of glibc's locales, are not ours.
  target_compile_options(${program} PUBLIC -O1 -fno-sanitize=all)
  target_link_options(${program} PUBLIC -fno-sanitize=all)
  foreach(version old new)
    add_executable(${program}-${version} ${CMAKE_CURRENT_LIST_DIR}/version.cpp)
    target_link_libraries(${program}-${version} PRIVATE ${program})
  endforeach()
  target_compile_definitions(${program}-new PRIVATE IS_NEW)
endforeach()
add_dependencies(bench.engine.gate.gbench marks-old marks-new)
foreach(test behaviours failures slowdowns)
  add_dependencies(bench.engine.gate.${test} behaviours-old behaviours-new)
endforeach()

target_link_options(bench.engine.gate.rates PRIVATE
  LINKER:--wrap=batch_move,--wrap=machine_confine)
