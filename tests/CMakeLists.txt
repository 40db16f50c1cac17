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

# Between them, these start every kind of thread. A test that starts a new kind belongs here.
if(QUADRILLE_SANITIZE STREQUAL thread)
  set(threaded "base/test_base" "broad/test_(index|pairs|rtree|vectorised)" "ecs/test_ecs"
      "cli/test_(run|shape_scenes)" "package/test_record_header" "tiles/test_crowd"
      "physics/test_(crowds|fast_paths|wall_scenes)" "viewer/test_(attach|keys|unsaved|window)"
      "playback/test_(history|hosts|live|overlays|soak)"
      "world/test_(agents|events|repeatable|snapshot)")
  list(JOIN threaded "|" threaded)
  list(FILTER test_files INCLUDE REGEX "^(${threaded})\\.")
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
