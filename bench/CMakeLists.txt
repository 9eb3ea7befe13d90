find_package(benchmark REQUIRED)
foreach(name csv jansson xxhash)
  string(TOUPPER ${name} prefix)
  find_library(${prefix}_LIBRARY ${name} REQUIRED)
  find_path(${prefix}_INCLUDE_DIR ${name}.h REQUIRED)
endforeach()
find_library(DW_LIBRARY dw REQUIRED)
find_path(DW_INCLUDE_DIR elfutils/libdwfl.h REQUIRED)

set(sources)
foreach(layer base os stats results formats problems worker project contestants engine render cli)
  file(GLOB_RECURSE layer_sources CONFIGURE_DEPENDS ${layer}/*.c)
  list(APPEND sources ${layer_sources})
endforeach()
list(FILTER sources EXCLUDE REGEX "/cli/(main\\.c|manuals/[^/]*)$|/kernels_module\\.c$")

include(base/build_info.cmake)
# Plugins are compiled against this copy, which lies beside bin/ as an installed one does.
configure_file(../kernels/include/kernelrace.h ${PROJECT_BINARY_DIR}/include/kernelrace.h COPYONLY)
configure_file(include/kernelrace_problem.h ${PROJECT_BINARY_DIR}/include/ COPYONLY)

add_library(kr_bench STATIC ${sources} ${build_info_source})
add_dependencies(kr_bench kr_build_info)
# Only the folders named below need to be fast. The others build in half the time with little
# optimisation and each as one unit, so static names must differ within a folder.
set_target_properties(kr_bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_compile_options(kr_bench PRIVATE -Wredundant-decls $<$<CONFIG:Release>:-O1>)
foreach(source IN LISTS sources)
  file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR} ${source})
  cmake_path(GET path PARENT_PATH folder)
  if(folder MATCHES "^(base|stats|results|problems|worker|engine/measure)")
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
  else()
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endif()
endforeach()
target_include_directories(kr_bench PUBLIC include)
target_compile_definitions(kr_bench PUBLIC _GNU_SOURCE)
target_include_directories(kr_bench SYSTEM PUBLIC
  ${CSV_INCLUDE_DIR} ${DW_INCLUDE_DIR} ${JANSSON_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(kr_bench PUBLIC kr_kernels kr_gen
  ${CSV_LIBRARY} ${JANSSON_LIBRARY} ${XXHASH_LIBRARY} ${CMAKE_DL_LIBS} m)
# worker/module.c holds this module's bytes, and says why.
add_library(kr_timer MODULE worker/timer_module.cpp)
set(timer_module ${CMAKE_CURRENT_BINARY_DIR}/kr_timer.so)
set_target_properties(kr_timer PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(kr_timer PRIVATE benchmark::benchmark)
add_dependencies(kr_bench kr_timer)
set_source_files_properties(worker/module.c PROPERTIES OBJECT_DEPENDS ${timer_module}
  COMPILE_DEFINITIONS TIMER_MODULE="${timer_module}")
set(linker_script ${CMAKE_CURRENT_SOURCE_DIR}/project/linker.sh)
set_source_files_properties(project/placements.c PROPERTIES OBJECT_DEPENDS ${linker_script}
  COMPILE_DEFINITIONS LINKER_SCRIPT="${linker_script}")
# Valgrind finds these two markers by name, also in a stripped executable.
target_link_options(kr_bench INTERFACE
  LINKER:--export-dynamic-symbol=kr_count_begin LINKER:--export-dynamic-symbol=kr_count_end)
include(render/html/assets.cmake)

add_executable(bench cli/main.c)
target_link_libraries(bench PRIVATE kr_bench)
add_dependencies(kr_product bench)

# The kernels' objects, linked once for each placement (base/placement.h), lie inside bench.
set(modules)
set(entries)
foreach(placement RANGE 7)
  set(name kr_kernels_${placement})
  add_library(${name} MODULE worker/kernels_module.c $<TARGET_OBJECTS:kr_kernel_objects>)
  set_target_properties(${name} PROPERTIES PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
  target_compile_definitions(${name} PRIVATE PLACEMENT=${placement})
  target_include_directories(${name} PRIVATE ../kernels/include)
  target_link_libraries(${name} PRIVATE OpenMP::OpenMP_C)
  target_link_options(${name} PRIVATE LINKER:--strip-debug)
  add_dependencies(bench ${name})
  list(APPEND modules ${CMAKE_CURRENT_BINARY_DIR}/${name}.so)
  string(APPEND entries " EMBED(\"${CMAKE_CURRENT_BINARY_DIR}/${name}.so\")")
endforeach()
file(CONFIGURE OUTPUT kernels_modules.c
     CONTENT "#include \"bench/base/embed.h\"\nDEFINE_EMBEDDED(kernels_modules,${entries});\n")
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/kernels_modules.c)
set_source_files_properties(${embedded} PROPERTIES OBJECT_DEPENDS "${modules}"
  COMPILE_OPTIONS -Wno-overlength-strings)
target_sources(bench PRIVATE ${embedded})

add_subdirectory(cli/manuals)
add_subdirectory(peers)
if(TARGET kernelrace-opencv)
  add_dependencies(kr_product kernelrace-opencv)
endif()

if(KR_INSTALL)
  install(TARGETS bench)
  # dpkg-shlibdeps cannot see the libraries that bench loads only when it needs them.
  get_target_property(benchmark_library benchmark::benchmark LOCATION)
  file(REAL_PATH ${benchmark_library} benchmark_library)
  file(REAL_PATH ${DW_LIBRARY} dw_library)
  execute_process(COMMAND dpkg-query --search ${benchmark_library} ${dw_library}
                  OUTPUT_VARIABLE owners ERROR_QUIET)
  string(REGEX REPLACE ":[^\n]*\n" ", " owners "${owners}")
  string(REGEX REPLACE ", $" "" owners "${owners}")
  set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "${owners}" PARENT_SCOPE)
  install(FILES include/kernelrace_problem.h TYPE INCLUDE)
  # The manual keeps the source's layout, so that its links work in both.
  install(DIRECTORY ../docs ../docs/examples TYPE DOC PATTERN __pycache__ EXCLUDE)
  install(FILES ../README.md ../CHANGELOG.md TYPE DOC)
  install(FILES ../results/trials.md ../results/donut.svg DESTINATION ${CMAKE_INSTALL_DOCDIR}/results)
  if(TARGET kernelrace-opencv)
    install(TARGETS kernelrace-opencv
            LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/kernelrace COMPONENT opencv)
  endif()
endif()
