# It has the same peer and maps as bench_tiles.
include(${CMAKE_CURRENT_LIST_DIR}/tiles.cmake)
