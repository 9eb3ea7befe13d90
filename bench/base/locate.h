// Finds the files that come with bench, relative to its executable, so that a build folder and an
// installation both work wherever they are moved. Each function appends to `path`, and fails with
// OUTCOME_CANNOT.
#pragma once

#include "bench/base/buffer.h"

bool locate_executable(struct buffer *path, struct failure *failure);
// A loadable module, such as "kernelrace-opencv.so".
bool locate_module(const char *file_name, struct buffer *path, struct failure *failure);
// The folder that holds kernelrace.h.
bool locate_header_folder(struct buffer *path, struct failure *failure);
