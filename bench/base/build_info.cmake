# Defines build_info in ${build_info_source}. All but the commit is known when CMake configures.
# The commit is stamped in at every build, which recompiles that one file if it has changed.

string(REPLACE "GNU" "gcc" compiler "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
string(TOLOWER "${compiler}" compiler)

# `gate --base REV` configures the other revision with these: how to compile, where to look for
# libraries, and what was found, which may have come from an environment that is gone by then.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
set(always BUILD_TYPE C_COMPILER CXX_COMPILER C_FLAGS CXX_FLAGS EXE_LINKER_FLAGS
           C_FLAGS_${type} CXX_FLAGS_${type} EXE_LINKER_FLAGS_${type})
set(if_set TOOLCHAIN_FILE SYSROOT FIND_ROOT_PATH PREFIX_PATH LIBRARY_PATH INCLUDE_PATH MODULE_PATH
           IGNORE_PATH BUILD_RPATH INTERPROCEDURAL_OPTIMIZATION POSITION_INDEPENDENT_CODE)
list(TRANSFORM always PREPEND CMAKE_)
list(TRANSFORM if_set PREPEND CMAKE_)
list(APPEND if_set benchmark_DIR CSV_LIBRARY CSV_INCLUDE_DIR JANSSON_LIBRARY JANSSON_INCLUDE_DIR
            XXHASH_LIBRARY XXHASH_INCLUDE_DIR DW_LIBRARY DW_INCLUDE_DIR RANDOM123_INCLUDE_DIR)
string(STRIP "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${type}}" flags)
string(REGEX REPLACE "([\\\"])" "\\\\\\1" flags "${flags}")
set(cmake_arguments "")
foreach(name IN LISTS always if_set)
  if(name IN_LIST always OR NOT "${${name}}" STREQUAL "")
    string(REGEX REPLACE "([\\\"])" "\\\\\\1" value "${${name}}")
    string(APPEND cmake_arguments "\"-D${name}=${value}\", ")
  endif()
endforeach()

file(RELATIVE_PATH module_folder
     ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/kernelrace)
file(RELATIVE_PATH header_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

set(build_info_source ${CMAKE_CURRENT_BINARY_DIR}/build_info.c)
configure_file(${CMAKE_CURRENT_LIST_DIR}/build_info.c.in ${build_info_source}.in @ONLY)
add_custom_target(kr_build_info
  COMMAND ${CMAKE_COMMAND} -Dsource_dir=${PROJECT_SOURCE_DIR} -Doutput=${build_info_source}
          -P ${CMAKE_CURRENT_LIST_DIR}/stamp_commit.cmake
  BYPRODUCTS ${build_info_source}
  COMMENT "Noting the commit" VERBATIM)
