# The library, its header, and what lets CMake and pkg-config find them wherever they are moved.
install(TARGETS kernelrace EXPORT kernelrace INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/kernelrace.h TYPE INCLUDE)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/kernelrace)
write_basic_package_version_file(kernelrace-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT kernelrace NAMESPACE kernelrace:: FILE kernelrace-config.cmake
        DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kernelrace-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_library
     ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(CONFIGURE OUTPUT kernelrace.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${libdir}/@headers_from_library@

Name: kernelrace
Description: Regions on a torus, the surface of stacked cubes, and three piles of stones
Version: @PROJECT_VERSION@
Cflags: -I${includedir}
Libs: -L${libdir} -lkernelrace
]])
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kernelrace.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
