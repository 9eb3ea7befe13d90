cmake_minimum_required(VERSION 3.21)
project(kernelrace VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "Races kernel variants, proves that they agree, and gates slowdowns")

option(KR_BUILD_BENCH "Build the bench program" ${PROJECT_IS_TOP_LEVEL})
option(KR_BUILD_TESTS "Build the tests, where cmocka is found" ${PROJECT_IS_TOP_LEVEL})
option(KR_INSTALL "Add the rules to install and package" ${PROJECT_IS_TOP_LEVEL})
option(KR_FUZZ "Link the fuzz targets with libFuzzer; see the fuzz preset" OFF)
option(KR_WERROR "Treat warnings as errors" $ENV{KR_WERROR})

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
include_directories(${PROJECT_SOURCE_DIR})
add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  $<$<BOOL:${KR_WERROR}>:-Werror>
  # Valgrind 3.19 gives up on clang's DWARF 5.
  $<$<CONFIG:Debug,RelWithDebInfo>:-gdwarf-4>)

include(GNUInstallDirs)
find_package(OpenMP REQUIRED COMPONENTS C)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
# All that is installed, which is all but the tests.
add_custom_target(kr_product)

add_subdirectory(kernels)
if(KR_BUILD_BENCH)
  enable_language(CXX)
  set(CMAKE_CXX_STANDARD 17)
  add_subdirectory(gen)
  add_subdirectory(bench)
endif()
if(KR_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(KR_INSTALL AND PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The kernelrace project")
  set(CPACK_PACKAGE_DESCRIPTION "The bench program, and libkernelrace with its header.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  # The OpenCV peer is a package of its own, so that the main one does not depend on OpenCV.
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_MAIN_PACKAGE_NAME kernelrace)
  set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "gcc | c-compiler")
  set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "ccache, g++, git, valgrind")
  set(CPACK_DEBIAN_OPENCV_PACKAGE_DEPENDS "kernelrace (= ${PROJECT_VERSION})")
  set(CPACK_DEBIAN_OPENCV_DESCRIPTION "The OpenCV peer for bench --peers.")
  include(CPack)
endif()
