# libquadrille-io, the commands, the window and the executable.
find_package(PkgConfig REQUIRED)
# Windows and Emscripten convert text without a further library.
if(NOT WIN32 AND NOT EMSCRIPTEN)
  find_package(Iconv REQUIRED)
endif()
pkg_check_modules(QUADRILLE_FORMATS REQUIRED IMPORTED_TARGET jansson>=2.13 expat zlib libzstd)

file(GLOB_RECURSE asset_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/*)
set(asset_table ${PROJECT_BINARY_DIR}/asset_table.c)
# The list is a file, so that removing an asset also remakes the table.
file(CONFIGURE OUTPUT asset_list.txt CONTENT "${asset_files}")
add_custom_command(OUTPUT ${asset_table}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/assets -DOUTPUT=${asset_table}
          -P ${CMAKE_CURRENT_LIST_DIR}/Embed.cmake
  DEPENDS ${asset_files} ${PROJECT_BINARY_DIR}/asset_list.txt ${CMAKE_CURRENT_LIST_DIR}/Embed.cmake
  COMMENT "Embedding assets" VERBATIM)
set_source_files_properties(${asset_table} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

quadrille_sources(io_sources io)
add_library(quadrille_io STATIC ${io_sources} ${asset_table})
add_library(quadrille::io ALIAS quadrille_io)
quadrille_configure_strict(quadrille_io)
set_target_properties(quadrille_io PROPERTIES OUTPUT_NAME quadrille-io EXPORT_NAME io)
target_link_libraries(quadrille_io PUBLIC quadrille_core PkgConfig::QUADRILLE_FORMATS
                      $<TARGET_NAME_IF_EXISTS:Iconv::Iconv>)

quadrille_sources(cli_sources app/os app/check app/words app/frame app/simulation app/overlays
                  app/playback app/cli)
add_library(quadrille_cli STATIC ${cli_sources})
quadrille_configure_strict(quadrille_cli)
target_link_libraries(quadrille_cli PUBLIC quadrille_io ${CMAKE_DL_LIBS} $<$<BOOL:${WIN32}>:winmm>)

add_executable(quadrille src/app/main.c)
quadrille_configure_strict(quadrille)
target_link_libraries(quadrille PRIVATE quadrille_cli)

if(QUADRILLE_VIEWER)
  pkg_check_modules(WINDOW IMPORTED_TARGET sdl2>=2.0.18 SDL2_ttf SDL2_image cglm)
  find_package(GIF 5.1 QUIET)
  if(NOT WINDOW_FOUND OR NOT GIF_FOUND)
    message(FATAL_ERROR "The window needs SDL2, SDL2_ttf, SDL2_image, cglm and giflib. "
                        "scripts/run installs them; -DQUADRILLE_VIEWER=OFF builds everything else.")
  endif()
  quadrille_sources(viewer_sources app/viewer)
  add_library(quadrille_viewer STATIC ${viewer_sources})
  quadrille_configure_strict(quadrille_viewer)
  target_link_libraries(quadrille_viewer PUBLIC quadrille_cli PkgConfig::WINDOW GIF::GIF)
  # For the desktop's scale. Wherever SDL2 supports X11, its package brings this one.
  pkg_check_modules(XLIB QUIET IMPORTED_TARGET x11)
  if(XLIB_FOUND)
    target_link_libraries(quadrille_viewer PRIVATE PkgConfig::XLIB)
    target_compile_definitions(quadrille_viewer PRIVATE QD_HAS_X11)
  endif()
  target_link_libraries(quadrille PRIVATE quadrille_viewer)
  target_compile_definitions(quadrille PRIVATE QD_HAS_VIEWER)
endif()
