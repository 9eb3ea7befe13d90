# Debian's libopencv-imgproc-dev has no CMake package, so the two libraries are found directly.
find_library(OPENCV_CORE_LIBRARY opencv_core)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc)
if(NOT OPENCV_CORE_LIBRARY OR NOT OPENCV_IMGPROC_LIBRARY)
  message(STATUS "OpenCV was not found, so --peers will have no opencv")
  return()
endif()

# One version's headers with another's library would link and then misbehave. The libraries' real
# names end in their version, which chooses the headers.
foreach(part CORE IMGPROC)
  file(REAL_PATH ${OPENCV_${part}_LIBRARY} real_name)
  string(REGEX MATCH "\\.so\\.([0-9]+)\\.[0-9]+\\.[0-9]+$" ${part}_ending ${real_name})
endforeach()
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv${CMAKE_MATCH_1})
set(header_ending .so)
if(EXISTS ${OPENCV_INCLUDE_DIR}/opencv2/core/version.hpp)
  file(STRINGS ${OPENCV_INCLUDE_DIR}/opencv2/core/version.hpp numbers
       REGEX "^#define CV_VERSION_(MAJOR|MINOR|REVISION) ")
  list(TRANSFORM numbers REPLACE "[^0-9]" "")
  list(JOIN numbers . version)
  string(APPEND header_ending .${version})
endif()
if(NOT CORE_ending STREQUAL header_ending OR NOT IMGPROC_ending STREQUAL header_ending)
  message(STATUS "OpenCV's headers (${OPENCV_INCLUDE_DIR}) and shared libraries "
    "(${OPENCV_CORE_LIBRARY}, ${OPENCV_IMGPROC_LIBRARY}) are not of one version, so --peers will "
    "have no opencv; OPENCV_INCLUDE_DIR, OPENCV_CORE_LIBRARY and OPENCV_IMGPROC_LIBRARY set them")
  return()
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
add_library(kernelrace-opencv MODULE opencv.cpp)
set_target_properties(kernelrace-opencv PROPERTIES
  PREFIX "" CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/kernelrace)
target_include_directories(kernelrace-opencv PRIVATE ${PROJECT_SOURCE_DIR}/kernels/include)
target_include_directories(kernelrace-opencv SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(kernelrace-opencv PRIVATE
  ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY} OpenMP::OpenMP_CXX)
