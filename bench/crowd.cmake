add_chipmunk()
add_box2d(box2d.cpp)
