# libquadrille, which needs libc, libm and threads alone.
find_package(Threads REQUIRED)

quadrille_sources(core_sources base geom broad ecs tiles physics world)
add_library(quadrille_core STATIC ${core_sources})
add_library(quadrille::quadrille ALIAS quadrille_core)
quadrille_configure_strict(quadrille_core)
set_target_properties(quadrille_core PROPERTIES OUTPUT_NAME quadrille)
target_include_directories(quadrille_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(quadrille_core PUBLIC Threads::Threads m)
