file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

# A file that ends in an instruction set's name gets that set's flags, and no other file does.
set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(FILTER sources EXCLUDE REGEX "neon\\.c$")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  list(FILTER sources EXCLUDE REGEX "avx(2|512)\\.c$")
else()
  list(FILTER sources EXCLUDE REGEX "(avx2|avx512|neon)\\.c$")
endif()
foreach(source IN LISTS sources)
  if(source MATCHES "(avx2|avx512)\\.c$")
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${${CMAKE_MATCH_1}_flags}")
  endif()
endforeach()
# gcc would regroup the steps' logic into a form for which AVX2 has too few registers.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  set_property(SOURCE donut/shrink_avx2.c APPEND PROPERTY COMPILE_OPTIONS -fno-tree-reassoc)
endif()

add_library(kr_kernel_objects OBJECT ${sources})
set_target_properties(kr_kernel_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(kr_kernel_objects PRIVATE include)
target_compile_definitions(kr_kernel_objects PRIVATE _POSIX_C_SOURCE=200809L)
# Aligned code keeps an edit elsewhere from moving a kernel's time.
target_compile_options(kr_kernel_objects PRIVATE -falign-functions=64 -falign-loops=32)
# A parent project that names no build type should still get fast kernels.
target_compile_options(kr_kernel_objects PRIVATE $<$<CONFIG:>:-O3>)
target_link_libraries(kr_kernel_objects PRIVATE OpenMP::OpenMP_C)

# bench and the tests reach the variant tables through this one.
add_library(kr_kernels STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:kr_kernel_objects>)
target_include_directories(kr_kernels PUBLIC include)
target_link_libraries(kr_kernels PUBLIC OpenMP::OpenMP_C)

add_library(kernelrace SHARED $<TARGET_OBJECTS:kr_kernel_objects>)
add_library(kernelrace::kernelrace ALIAS kernelrace)
set_target_properties(kernelrace PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(kernelrace INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(kernelrace PRIVATE OpenMP::OpenMP_C)
add_dependencies(kr_product kernelrace)

if(KR_INSTALL)
  include(install.cmake)
endif()
