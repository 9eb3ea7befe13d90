# Someone else's project, for .ci/steps/install.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

if(KERNELRACE_URL)
  include(FetchContent)
  FetchContent_Declare(kernelrace GIT_REPOSITORY ${KERNELRACE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(kernelrace)
else()
  find_package(kernelrace 1.0 REQUIRED)
endif()

add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE kernelrace::kernelrace)
