add_chipmunk()

find_path(BOX2D_INCLUDE box2d/b2_world.h)
find_library(BOX2D_LIBRARY box2d)
if(BOX2D_INCLUDE AND BOX2D_LIBRARY AND CMAKE_CXX_COMPILER)
  add_peer(BOX2D box2d.cpp ${BOX2D_INCLUDE} ${BOX2D_LIBRARY})
endif()
