# Each bench_NAME.c is a program. A NAME.cmake beside it adds its peers, where they are installed.
if(NOT TARGET quadrille_io)
  message(FATAL_ERROR "The benchmarks run the built-in scenes, so they need -DQUADRILLE_IO=ON")
endif()

# Only some peers need C++.
include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(bench_support STATIC ${support_sources})
quadrille_configure(bench_support)
target_include_directories(bench_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench_support PUBLIC quadrille_core quadrille_io)

# Builds peers/SOURCE into the current program, which sees HAVE_NAME. Libraries to link come last.
function(add_peer name source headers)
  target_sources(${target} PRIVATE peers/${source})
  target_compile_definitions(${target} PRIVATE HAVE_${name})
  target_include_directories(${target} SYSTEM PRIVATE ${headers})
  target_link_libraries(${target} PRIVATE ${ARGN})
endfunction()

function(add_chipmunk)
  find_path(CHIPMUNK_INCLUDE chipmunk/chipmunk.h)
  find_library(CHIPMUNK_LIBRARY chipmunk)
  if(CHIPMUNK_INCLUDE AND CHIPMUNK_LIBRARY)
    add_peer(CHIPMUNK chipmunk.c ${CHIPMUNK_INCLUDE} ${CHIPMUNK_LIBRARY})
  endif()
endfunction()

file(GLOB programs CONFIGURE_DEPENDS bench_*.c)
foreach(program ${programs})
  get_filename_component(target ${program} NAME_WE)
  add_executable(${target} ${program})
  quadrille_configure(${target})
  target_link_libraries(${target} PRIVATE bench_support)
  string(REPLACE bench_ "" name ${target})
  include(${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake OPTIONAL)
endforeach()
