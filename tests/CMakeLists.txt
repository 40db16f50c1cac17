# tests/FOLDER/test_NAME.c is a cmocka program and tests/FOLDER/test_NAME.sh a script; either is
# the test FOLDER.NAME. A name that ends in _long is left out of sanitizer runs. Status 77 is a skip.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(QUADRILLE_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Folder with the public Moving AI and Tiled maps; tests that need them skip without it")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
quadrille_configure(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA quadrille_core
                      $<TARGET_NAME_IF_EXISTS:quadrille_io> $<TARGET_NAME_IF_EXISTS:quadrille_cli>)

file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c */test_*.sh)
if(NOT QUADRILLE_VIEWER)
  list(FILTER test_files EXCLUDE REGEX "^viewer/")
endif()
if(QUADRILLE_SANITIZE)
  list(FILTER test_files EXCLUDE REGEX "_long\\.")
endif()

# These start no threads that other tests do not.
if(QUADRILLE_SANITIZE STREQUAL thread)
  list(FILTER test_files EXCLUDE REGEX "^(geom|io)/|test_(usage|mishaps|number)\\.")
  foreach(names
      "broad/test_(cache|inspect)" "tiles/test_(search|sight)" "package/test_first_release"
      "physics/test_(game_bodies|collisions|convex|exact|exact_random|spin|energy|sealed_rooms|walls)"
      "world/test_(shapes|world|character|queries)"
      "cli/test_(box_files|check|control_codes|example_quadtree|inputs_kept|tiled_features)"
      "cli/test_(awkward_scenes|explain|pairs|physics_scenes|tiled_maps|unruly_plugins)"
      "viewer/test_(minimal_window|mouse|saved_view|screenshot|steering)"
      "playback/test_(partitions|physics|undo|watch)"
      "viewer/test_(announce|answers|debugger|desktop|export|figures|layout|partitions|physics)")
    list(FILTER test_files EXCLUDE REGEX "^${names}\\.")
  endforeach()
endif()

set(environment QUADRILLE=${PROJECT_BINARY_DIR}/quadrille QUADRILLE_SOURCE=${PROJECT_SOURCE_DIR}
    QUADRILLE_BUILD=${PROJECT_BINARY_DIR} QUADRILLE_DATA=${QUADRILLE_DATA})
foreach(file ${test_files})
  string(REGEX REPLACE "/test_(.*)\\.[a-z]+$" ".\\1" name ${file})
  if(file MATCHES "\\.c$")
    add_executable(${name} ${file})
    quadrille_configure(${name})
    target_link_libraries(${name} PRIVATE test_support)
    if(file MATCHES "^viewer/")
      target_link_libraries(${name} PRIVATE quadrille_viewer)
    endif()
    add_test(NAME ${name} COMMAND ${name})
  else()
    add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  endif()
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77
                                          TIMEOUT 240)
endforeach()
