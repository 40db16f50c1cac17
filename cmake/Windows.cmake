# The Windows build: how it links, and what scripts/package puts in dist/windows.
target_link_options(quadrille PRIVATE -Wl,--gc-sections -Wl,--stack,8388608) # as on Linux
enable_language(RC)
target_sources(quadrille PRIVATE src/app/os/windows.rc)
set_source_files_properties(src/app/os/windows.rc PROPERTIES
                            OBJECT_DEPENDS ${PROJECT_SOURCE_DIR}/src/app/os/windows.manifest)

# quadrille.dll and quadrille.lib. lld writes an import library in Visual Studio's own format.
set_target_properties(quadrille_shared PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)

install(TARGETS quadrille quadrille_shared quadrille_core quadrille_io
        RUNTIME DESTINATION . ARCHIVE DESTINATION lib)
# What libquadrille-io.a needs.
install(FILES ${QUADRILLE_FORMATS_LINK_LIBRARIES} DESTINATION lib)
install(DIRECTORY include docs examples DESTINATION . PATTERN *.cmake EXCLUDE)
install(FILES README.md LICENSE DESTINATION .)
