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

add_box2d(box2d_index.cpp)
