target_sources(${target} PRIVATE step_workload.c)

add_chipmunk()
add_box2d(box2d.cpp)
