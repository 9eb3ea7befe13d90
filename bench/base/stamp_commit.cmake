# Copies ${output}.in to ${output} with the commit of ${source_dir} filled in, and leaves the file
# alone if it would not change.
cmake_minimum_required(VERSION 3.21)

set(commit "")
# Without this test, an unpacked archive would take the commit of a repository around it.
if(EXISTS ${source_dir}/.git)
  execute_process(COMMAND git rev-parse --verify --quiet --short=12 HEAD
    WORKING_DIRECTORY ${source_dir}
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks status --porcelain --untracked-files=no
    WORKING_DIRECTORY ${source_dir} OUTPUT_VARIABLE changes ERROR_QUIET)
  if(NOT commit STREQUAL "" AND NOT changes STREQUAL "")
    string(APPEND commit "-dirty")
  endif()
endif()

file(READ ${output}.in text)
string(REPLACE "COMMIT_GOES_HERE" "${commit}" text "${text}")
file(WRITE ${output}.new "${text}")
file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
