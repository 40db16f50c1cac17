# libtcod is the peer for paths and for field of view.
find_package(PkgConfig REQUIRED)
pkg_check_modules(TCOD IMPORTED_TARGET libtcod)
if(TCOD_FOUND)
  target_link_libraries(bench_tiles PRIVATE PkgConfig::TCOD)
  target_compile_definitions(bench_tiles PRIVATE HAVE_TCOD)
endif()
target_compile_definitions(bench_tiles PRIVATE DEFAULT_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
