# libquadrille, which needs libc, libm and threads alone. It is compiled once, for both libraries.
find_package(Threads REQUIRED)

quadrille_sources(core_sources base geom broad ecs tiles physics world)
add_library(quadrille_objects OBJECT ${core_sources})
quadrille_configure_strict(quadrille_objects)
target_link_libraries(quadrille_objects PRIVATE Threads::Threads)

function(quadrille_add_library target kind public_name)
  add_library(${target} ${kind} $<TARGET_OBJECTS:quadrille_objects>)
  add_library(quadrille::${public_name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME quadrille EXPORT_NAME ${public_name})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PUBLIC Threads::Threads m)
endfunction()

quadrille_add_library(quadrille_core STATIC quadrille)

if(QUADRILLE_SHARED)
  quadrille_add_library(quadrille_shared SHARED shared)
  set_target_properties(quadrille_shared PROPERTIES VERSION ${PROJECT_VERSION}
                                                    SOVERSION ${PROJECT_VERSION_MAJOR})
  if(WIN32)
    target_compile_definitions(quadrille_objects PRIVATE QD_BUILDING_DLL)
  endif()
endif()
