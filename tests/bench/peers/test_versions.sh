#!/usr/bin/env bash
# The OpenCV peer is built only from headers and libraries of one version.
set -euo pipefail
source_folder=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# headers PREFIX MAJOR
headers() {
    local folder=$1/include/opencv$2/opencv2
    mkdir -p "$folder/core" && touch "$folder/imgproc.hpp"
    printf '#define CV_VERSION_%s %s\n' MAJOR "$2" MINOR 1 REVISION 0 >"$folder/core/version.hpp"
}

# The peer's own file runs up to the point where it needs a compiler.
mkdir -p project five/lib
for part in core imgproc; do
    touch five/lib/libopencv_$part.so.5.1.0
    ln -s libopencv_$part.so.5.1.0 five/lib/libopencv_$part.so
done
cat >project/CMakeLists.txt <<TEXT
cmake_minimum_required(VERSION 3.21)
project(peer NONE)
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
macro(find_package)
  message(FATAL_ERROR "chose \${OPENCV_INCLUDE_DIR}")
endmacro()
include("$source_folder/bench/peers/CMakeLists.txt")
TEXT

expect() {
    rm -rf build
    cmake -S project -B build "-DCMAKE_PREFIX_PATH=$PWD/four;$PWD/five" >log 2>&1 || true
    grep -q "$1" log || { echo "expected '$1' in:" && cat log && exit 1; }
}
headers four 4
expect 'not of one version'
headers five 5
expect 'five/include/opencv5'
