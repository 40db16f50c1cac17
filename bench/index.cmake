if(NOT CMAKE_CXX_COMPILER)
  return()
endif()

add_peer(GRID grid_index.cpp ${CMAKE_CURRENT_SOURCE_DIR})

find_path(BOOST_INCLUDE boost/geometry/index/rtree.hpp)
if(BOOST_INCLUDE)
  add_peer(BOOST boost_index.cpp ${BOOST_INCLUDE})
  target_compile_definitions(${target} PRIVATE BOOST_ALLOW_DEPRECATED_HEADERS)
endif()

find_path(NANOFLANN_INCLUDE nanoflann.hpp)
if(NANOFLANN_INCLUDE)
  add_peer(NANOFLANN nanoflann_index.cpp ${NANOFLANN_INCLUDE})
endif()

find_path(BOX2D_INCLUDE box2d/b2_world.h)
find_library(BOX2D_LIBRARY box2d)
if(BOX2D_INCLUDE AND BOX2D_LIBRARY)
  add_peer(BOX2D box2d_index.cpp ${BOX2D_INCLUDE} ${BOX2D_LIBRARY})
endif()
