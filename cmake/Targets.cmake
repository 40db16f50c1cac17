# Settings that every target of the project shares.

# For anything that includes the internal headers: the source, the tests and the benchmarks.
function(quadrille_configure target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include
                                               ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  # Fused multiply-adds would make results depend on the processor. The other two change no
  # result, and let loops with square roots and comparisons be vectorised.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
endfunction()

# For the source.
function(quadrille_configure_strict target)
  quadrille_configure(${target})
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden
                                             POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wpedantic -Wshadow -Wvla
                         -Wstrict-prototypes -Wmissing-prototypes
                         $<$<BOOL:${QUADRILLE_WERROR}>:-Werror>)
  # mingw-w64's own isfinite and signbit macros set this one off.
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
    # gcc may spill AVX registers with aligned moves, though Windows aligns the stack to 16 bytes.
    include(CheckCCompilerFlag)
    check_c_compiler_flag(-Wa,-muse-unaligned-vector-move QUADRILLE_HAS_UNALIGNED_MOVES)
    if(QUADRILLE_HAS_UNALIGNED_MOVES)
      target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
  endif()
  # Branch-free tests join their conditions with & and | on purpose.
  if(CMAKE_C_COMPILER_ID MATCHES Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 14)
    target_compile_options(${target} PRIVATE -Wno-bitwise-instead-of-logical)
  endif()
endfunction()

# Sets `variable` to the C files in the given folders of src/.
function(quadrille_sources variable)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

if(QUADRILLE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(QUADRILLE_SANITIZE)
  add_compile_options(-fsanitize=${QUADRILLE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${QUADRILLE_SANITIZE})
endif()
