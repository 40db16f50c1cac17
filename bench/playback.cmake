target_link_libraries(${target} PRIVATE quadrille_cli)
