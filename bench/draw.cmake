if(TARGET quadrille_viewer)
  target_link_libraries(bench_draw PRIVATE quadrille_viewer)
  target_compile_definitions(bench_draw PRIVATE HAS_VIEWER)
endif()
