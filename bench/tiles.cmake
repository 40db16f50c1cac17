# libtcod is the peer for paths and for field of view.
find_package(PkgConfig REQUIRED)
pkg_check_modules(TCOD IMPORTED_TARGET libtcod)
if(TCOD_FOUND)
  target_link_libraries(${target} PRIVATE PkgConfig::TCOD)
  target_compile_definitions(${target} PRIVATE HAVE_TCOD)
endif()
target_compile_definitions(${target} PRIVATE DEFAULT_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
