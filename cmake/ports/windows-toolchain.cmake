# 64-bit Windows, with mingw-w64's headers and libraries. The compiler is clang, which can align the
# stack for AVX2 there.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(QUADRILLE_PORT Windows)

set(triple x86_64-w64-mingw32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET ${triple})
set(CMAKE_RC_COMPILER ${triple}-windres)

# clang does not find Debian's libgcc by itself.
execute_process(COMMAND ${triple}-gcc -print-libgcc-file-name OUTPUT_VARIABLE libgcc
                COMMAND_ERROR_IS_FATAL ANY)
get_filename_component(libgcc_folder "${libgcc}" DIRECTORY)
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -static \"-L${libgcc_folder}\"")
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/search.cmake)
