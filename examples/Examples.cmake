# Each examples/NAME.c sees the public headers alone, and is the test example.NAME.
# Plugins are loadable modules instead: examples/NAME.so in the build folder. Scripts in tests/ try
# those, and the window.
file(GLOB example_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
if(NOT QUADRILLE_VIEWER)
  list(FILTER example_files EXCLUDE REGEX "/minimal_window\\.c$")
endif()
foreach(file ${example_files})
  get_filename_component(name ${file} NAME_WE)
  set(target example.${name})
  if(name MATCHES "^(plugin|quadtree)$")
    add_library(${target} MODULE ${file})
    set_target_properties(${target} PROPERTIES PREFIX "")
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(${target} PRIVATE m)
  elseif(name STREQUAL minimal_window)
    add_executable(${target} ${file})
    target_link_libraries(${target} PRIVATE quadrille_core PkgConfig::WINDOW)
  else()
    add_executable(${target} ${file})
    target_link_libraries(${target} PRIVATE quadrille_core $<TARGET_NAME_IF_EXISTS:quadrille_io>)
    add_test(NAME ${target} COMMAND ${target})
  endif()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} C_STANDARD 17
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${QUADRILLE_WERROR}>:-Werror>)
endforeach()
