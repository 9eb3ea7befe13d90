add_executable(write-manual main.c)
target_link_libraries(write-manual PRIVATE kr_bench)
set_target_properties(write-manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/manuals)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "The man page and completion are left out: their generator cannot run here")
  return()
endif()

set(man_page ${PROJECT_BINARY_DIR}/manuals/bench.1)
set(completion ${PROJECT_BINARY_DIR}/manuals/bench.bash)
add_custom_command(OUTPUT ${man_page} ${completion}
  COMMAND write-manual man > ${man_page}
  COMMAND write-manual completion > ${completion}
  DEPENDS write-manual COMMENT "Writing the man page and completion" VERBATIM)
add_custom_target(kr_manuals ALL DEPENDS ${man_page} ${completion})
add_dependencies(kr_product kr_manuals)

if(KR_INSTALL)
  install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${completion} RENAME bench
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
