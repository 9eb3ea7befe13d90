# Every test_*.c is a cmocka program and every test_*.sh a script; both run as they are found.
# A folder that needs more, such as a program for its tests to start, says so in fixtures.cmake.
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_LIBRARY)
  message(STATUS "cmocka was not found, so the tests are left out")
  return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(kr_test_support STATIC ${support_sources})
target_link_libraries(kr_test_support PUBLIC ${CMOCKA_LIBRARY} m)
target_compile_definitions(kr_test_support PUBLIC _GNU_SOURCE
  BENCH_PROGRAM="${PROJECT_BINARY_DIR}/bin/bench"
  FIXTURE_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# The fuzzers steer by what they cover of the readers' layers. Other files are compiled just as for
# the sanitize preset, so that ccache can share them.
if(KR_FUZZ)
  add_custom_target(kr_fuzzers)
  target_compile_options(kr_gen PRIVATE -fsanitize=fuzzer-no-link)
  foreach(layer base os stats results formats)
    file(GLOB_RECURSE sources ${PROJECT_SOURCE_DIR}/bench/${layer}/*.c)
    set_property(SOURCE ${sources} TARGET_DIRECTORY kr_bench
                 APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  endforeach()
endif()

# Most tests link most of the program, which gold does in half the time.
include(CheckLinkerFlag)
if(NOT CMAKE_EXE_LINKER_FLAGS MATCHES "-fuse-ld" AND NOT CMAKE_CROSSCOMPILING)
  check_linker_flag(C -fuse-ld=gold KR_HAS_GOLD)
  target_link_options(kr_test_support INTERFACE $<$<BOOL:${KR_HAS_GOLD}>:-fuse-ld=gold>)
endif()

# Every build compiles a fuzz target, so that it cannot go stale; only the fuzz preset links it.
function(kr_add_fuzzer name file library)
  if(KR_FUZZ)
    add_executable(${name} ${file})
    target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(kr_fuzzers ${name})
  else()
    add_library(${name} OBJECT ${file})
  endif()
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_link_libraries(${name} PRIVATE ${library})
endfunction()

function(kr_add_tests folder library)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
       ${folder}/*.c ${folder}/*.sh ${folder}/fixtures.cmake)
  foreach(file IN LISTS files)
    string(REGEX REPLACE "/test_([^/]*)\\.(c|sh)$" "/\\1" name ${file})
    string(REPLACE "/" "." name ${name})
    if(file MATCHES "/test_[^/]*\\.c$")
      add_executable(${name} ${file})
      target_link_libraries(${name} PRIVATE kr_test_support ${library})
      add_test(NAME ${name} COMMAND ${name})
      # Optimising a test takes longer than it saves, unless the test itself computes much.
      if(name MATCHES "^kernels|rates$")
        target_compile_options(${name} PRIVATE -O1)
      else()
        target_compile_options(${name} PRIVATE -O0)
      endif()
      # The long ones start first, so that none is left to run alone at the end.
      if(name MATCHES "slowdowns|total_cost|project\\.(commands|metrics)")
        set_tests_properties(${name} PROPERTIES COST 200)
      elseif(name MATCHES "gate|project|check|own|cli\\.(history|programs|run)$|worker$|donut|sweep")
        set_tests_properties(${name} PROPERTIES COST 100)
      endif()
      # bench links each source nine times, for its placements. Other tests use the default linker.
      if(KR_HAS_GOLD AND name MATCHES
         "own_code|placements|own\\.(gate|run|check|input)|cli\\.(gate|clean_exits|total_cost|programs|run)$")
        set_tests_properties(${name} PROPERTIES ENVIRONMENT LDFLAGS=-fuse-ld=gold)
      endif()
      if(folder STREQUAL "bench")
        add_dependencies(${name} bench)
      endif()
    elseif(file MATCHES "/(fuzz_[^/]*)\\.c$")
      kr_add_fuzzer(${CMAKE_MATCH_1} ${file} ${library})
    elseif(file MATCHES "/test_[^/]*\\.sh$")
      add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${file}
               ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR})
      set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
    endif()
  endforeach()
  list(FILTER files INCLUDE REGEX "fixtures\\.cmake$")
  foreach(file IN LISTS files)
    include(${file})
  endforeach()
endfunction()

kr_add_tests(kernels kr_kernels)
if(KR_BUILD_BENCH)
  kr_add_tests(gen kr_gen)
  kr_add_tests(bench kr_bench)
endif()
