# Settings that every target of the project shares.

# These come after a parent project's flags and override them, so that every build gives the same
# bits. Link-time optimisation could inline our arithmetic into code that has other rules.
set(quadrille_arithmetic_flags -fno-fast-math -ffp-contract=off -fno-lto)
# These change no result, and let loops with square roots and comparisons be vectorised.
list(APPEND quadrille_arithmetic_flags -fno-math-errno -fno-trapping-math)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  # gcc 12's vectoriser fuses the multiplies and adds of a rotation despite -ffp-contract=off. On
  # x86 it is denied the instructions; kernels that need AVX-512 ask for it by attribute.
  include(CheckCCompilerFlag)
  check_c_compiler_flag(-mno-fma QUADRILLE_TARGETS_X86)
  if(QUADRILLE_TARGETS_X86)
    list(APPEND quadrille_arithmetic_flags -mno-fma -mno-fma4 -mno-avx512f -msse2 -mfpmath=sse)
  else()
    list(APPEND quadrille_arithmetic_flags -fno-tree-slp-vectorize)
  endif()
  # -Ofast allows them.
  if(CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 10)
    list(APPEND quadrille_arithmetic_flags -fno-allow-store-data-races)
  endif()
else()
  # clang warns that -fno-fast-math changes the contraction, unless that is off already.
  list(PREPEND quadrille_arithmetic_flags "SHELL:-ffp-contract=off -fno-fast-math")
endif()

# For anything that includes the internal headers: the source, the tests and the benchmarks.
function(quadrille_configure target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include
                                               ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE ${quadrille_arithmetic_flags})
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

# Sets `variable` to the C files in the given folders of src/, but for those of other systems.
function(quadrille_sources variable)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  if(WIN32)
    set(others "/os/(posix|web)")
  elseif(EMSCRIPTEN) # its clock and files are those of POSIX
    set(others "/os/windows|/app/os/posix")
  else()
    set(others "/os/(windows|web)")
  endif()
  list(FILTER files EXCLUDE REGEX "(${others})[a-z_]*\\.c$")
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
