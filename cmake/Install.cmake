# What `cmake --install` and CPack deliver. Every path is relative, so the result can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/quadrille)
file(RELATIVE_PATH pc_to_lib ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})

function(quadrille_install_pc name)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# Installs the targets, with the CMake and pkg-config files called `name`.
function(quadrille_install_libraries name)
  install(TARGETS ${ARGN} EXPORT ${name}-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${name}-targets NAMESPACE quadrille:: DESTINATION ${package_dir})
  quadrille_install_pc(${name})
endfunction()

set(libraries quadrille_core)
if(QUADRILLE_SHARED)
  list(APPEND libraries quadrille_shared)
endif()
quadrille_install_libraries(quadrille ${libraries})
# `pkg-config --static` only adds flags, and -lquadrille finds the shared library first.
quadrille_install_pc(quadrille-static)
install(DIRECTORY include/quadrille TYPE INCLUDE PATTERN io.h EXCLUDE)
write_basic_package_version_file(quadrille-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/quadrille-config.cmake ${PROJECT_BINARY_DIR}/quadrille-config-version.cmake
        DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)

if(QUADRILLE_IO)
  quadrille_install_libraries(quadrille-io quadrille_io)
  install(FILES include/quadrille/io.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/quadrille)
  install(TARGETS quadrille)
  install(DIRECTORY docs examples TYPE DOC OPTIONAL PATTERN *.cmake EXCLUDE)
  install(FILES README.md assets/fonts/OFL.txt TYPE DOC OPTIONAL)
  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT quadrille.1 COMMAND quadrille --man > quadrille.1 DEPENDS quadrille
                       COMMENT "Writing the man page")
    add_custom_target(quadrille_man ALL DEPENDS quadrille.1)
    install(FILES ${PROJECT_BINARY_DIR}/quadrille.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
endif()

if(top_level)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Quadrille project")
  set(CPACK_PACKAGE_VENDOR "The Quadrille project")
  set(CPACK_PACKAGE_DESCRIPTION "A C library, a command-line tool and a window for choosing, tuning\n"
                                "and debugging collision detection.")
  string(JOIN "" CPACK_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libjansson-dev, libexpat1-dev, zlib1g-dev, libzstd-dev")
  include(CPack)
endif()
