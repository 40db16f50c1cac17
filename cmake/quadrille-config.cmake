# find_package(quadrille) gives quadrille::quadrille, which is static, and quadrille::shared.
# COMPONENTS io adds quadrille::io, the file formats, which need jansson, expat, zlib and zstd.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/quadrille-targets.cmake)

foreach(quadrille_component ${quadrille_FIND_COMPONENTS})
  if(quadrille_component STREQUAL io AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/quadrille-io-targets.cmake)
    find_dependency(PkgConfig)
    find_package(Iconv QUIET)
    pkg_check_modules(QUADRILLE_FORMATS QUIET IMPORTED_TARGET jansson expat zlib libzstd)
    if(QUADRILLE_FORMATS_FOUND AND (Iconv_FOUND OR WIN32))
      include(${CMAKE_CURRENT_LIST_DIR}/quadrille-io-targets.cmake)
    endif()
  endif()
  if(TARGET quadrille::${quadrille_component})
    set(quadrille_${quadrille_component}_FOUND TRUE)
  elseif(quadrille_FIND_REQUIRED_${quadrille_component})
    set(quadrille_FOUND FALSE)
    set(quadrille_NOT_FOUND_MESSAGE
        "quadrille::${quadrille_component} is not installed, or a library that it needs is not.")
  endif()
endforeach()
