# Debian's libopencv-imgproc-dev has no CMake package, so the two libraries are found directly.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
find_library(OPENCV_CORE_LIBRARY opencv_core)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc)
if(NOT OPENCV_INCLUDE_DIR OR NOT OPENCV_CORE_LIBRARY OR NOT OPENCV_IMGPROC_LIBRARY)
  message(STATUS "OpenCV was not found, so --peers will have no opencv")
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
