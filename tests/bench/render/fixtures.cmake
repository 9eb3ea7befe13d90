add_library(kr_render_samples STATIC bench/render/samples.c)
target_link_libraries(kr_render_samples PUBLIC kr_bench)
foreach(test comparison findings history html sweep terminal)
  target_link_libraries(bench.render.${test} PRIVATE kr_render_samples)
endforeach()

add_executable(render_pages bench/render/pages.c)
target_link_libraries(render_pages PRIVATE kr_render_samples)
