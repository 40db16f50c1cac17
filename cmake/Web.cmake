# The browser's build: how emcc links, and what scripts/package puts in dist/web.

# Debian's emcc looks for its Node modules only where Debian's own Node does.
set(CMAKE_C_LINK_EXECUTABLE "<CMAKE_COMMAND> -E env NODE_PATH=/usr/share/nodejs emcc -O2 -msimd128 \
<LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
# There are no shared libraries, and position-independent WebAssembly is slower.
set(CMAKE_C_COMPILE_OPTIONS_PIC "")
set(CMAKE_C_COMPILE_OPTIONS_PIE "")

set_target_properties(quadrille PROPERTIES SUFFIX .js)
target_link_options(quadrille PRIVATE -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=8MB -sINITIAL_MEMORY=64MB
                    -sENVIRONMENT=web -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0
                    -sEXPORTED_RUNTIME_METHODS=callMain,ccall,FS)
# Every browser that has the vector instructions has these too.
foreach(target quadrille_objects quadrille_io quadrille_cli quadrille_viewer)
  target_compile_options(${target} PRIVATE -mnontrapping-fptoint -msign-ext)
endforeach()

install(FILES ${PROJECT_BINARY_DIR}/quadrille.js ${PROJECT_BINARY_DIR}/quadrille.wasm DESTINATION .)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/web/ DESTINATION . PATTERN *.d.ts EXCLUDE)
