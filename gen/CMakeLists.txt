find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(kr_gen STATIC ${sources})
target_compile_definitions(kr_gen PRIVATE _GNU_SOURCE)
target_include_directories(kr_gen SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(kr_gen PUBLIC OpenMP::OpenMP_C PRIVATE m)
