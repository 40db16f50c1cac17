# Emscripten, for the browser. emcc takes half a second to start, longer than most files take to
# compile, so its clang is called directly, with the flags that emcc would pass. emcc links.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(EMSCRIPTEN TRUE)
set(QUADRILLE_PORT Web)

if(NOT QUADRILLE_EMCC_COMPILER)
  execute_process(COMMAND emcc -v ERROR_VARIABLE about COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "clang version ([0-9]+).*InstalledDir: ([^\n]+)" about "${about}")
  find_program(QUADRILLE_CLANG NAMES clang-${CMAKE_MATCH_1} clang PATHS ${CMAKE_MATCH_2}
               NO_DEFAULT_PATH REQUIRED)
  execute_process(COMMAND emcc --cflags OUTPUT_VARIABLE flags COMMAND_ERROR_IS_FATAL ANY)
  # Those are the headers of Emscripten's own SDL 1.
  string(REPLACE "-Xclang -iwithsysroot/include/SDL " "" flags "${flags}")
  separate_arguments(flags UNIX_COMMAND "${flags}")
  set(QUADRILLE_EMCC_COMPILER ${QUADRILLE_CLANG} ${flags} -msimd128 CACHE INTERNAL "")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES QUADRILLE_EMCC_COMPILER)
set(CMAKE_C_COMPILER ${QUADRILLE_EMCC_COMPILER})

include(${CMAKE_CURRENT_LIST_DIR}/search.cmake)
