# The dependencies of the browser's and Windows's builds, as static libraries with pkg-config files.
# scripts/package runs this. The libraries' own builds would spend minutes on probing the compiler
# and on parts that Quadrille never calls; this one lists what is called.
cmake_minimum_required(VERSION 3.19)
project(quadrille_dependencies C)

set(SOURCES "" CACHE PATH "A folder with each library's unpacked source, under any name")
set(include_folder ${PROJECT_BINARY_DIR}/include)
set(private_folder ${PROJECT_BINARY_DIR}/private)
include_directories(${include_folder} ${include_folder}/SDL2 ${private_folder})
install(DIRECTORY ${include_folder} DESTINATION .)
add_compile_options(-O2 -w -ffunction-sections -fdata-sections -ffile-prefix-map=${SOURCES}/=)
add_compile_definitions(NDEBUG)

# Sets `variable` to the files in `source` that match the patterns.
function(source_files variable)
  list(TRANSFORM ARGN PREPEND ${source}/)
  file(GLOB files ${ARGN})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# library(NAME MARK... [PC name] [VERSION v] LICENCE... HEADERS... [INTO folder] [FILES...] ...)
# Sets `source` to the one folder of SOURCES that holds a MARK, and builds the FILES there. Patterns
# that match nothing stand for the layouts of other releases. The VERSION is the oldest that serves.
function(library name)
  cmake_parse_arguments(arg "" "PC;VERSION;INTO" "MARK;LICENCE;HEADERS;FILES;DEFINE;CFLAGS;LIBS"
                        ${ARGN})
  list(TRANSFORM arg_MARK PREPEND ${SOURCES}/*/ OUTPUT_VARIABLE marks)
  file(GLOB found RELATIVE ${SOURCES} ${marks})
  list(LENGTH found count)
  if(NOT count EQUAL 1)
    list(JOIN arg_MARK " or " marks)
    message(FATAL_ERROR "${SOURCES} must hold one folder with ${arg_PC}'s source, which has "
                        "${marks}, but holds ${count}.")
  endif()
  string(REGEX MATCH "^[^/]+" folder ${found})
  set(source ${SOURCES}/${folder})
  set(source ${source} PARENT_SCOPE)

  source_files(licence ${arg_LICENCE})
  if(NOT licence)
    message(FATAL_ERROR "${source} lacks its licence, ${arg_LICENCE}.")
  endif()
  install(FILES ${licence} DESTINATION licences/${arg_PC})
  source_files(headers ${arg_HEADERS})
  file(COPY ${headers} DESTINATION ${include_folder}/${arg_INTO})

  if(arg_FILES)
    source_files(files ${arg_FILES})
    add_library(${name} STATIC ${files})
    target_compile_definitions(${name} PRIVATE ${arg_DEFINE})
    target_compile_options(${name} PRIVATE ${arg_CFLAGS})
    install(TARGETS ${name} DESTINATION lib)
    list(PREPEND arg_LIBS ${name})
  endif()
  list(TRANSFORM arg_LIBS PREPEND -l)
  list(JOIN arg_LIBS " " libs)
  list(JOIN arg_CFLAGS " " cflags)
  file(WRITE ${PROJECT_BINARY_DIR}/${arg_PC}.pc
       "prefix=\${pcfiledir}/../..\nName: ${arg_PC}\nDescription: ${folder}\n"
       "Version: ${arg_VERSION}\nCflags: -I\${prefix}/include/${arg_INTO} ${cflags}\n"
       "Libs: -L\${prefix}/lib ${libs}\n")
  install(FILES ${PROJECT_BINARY_DIR}/${arg_PC}.pc DESTINATION lib/pkgconfig)
endfunction()

# File formats

library(z PC zlib VERSION 1.2.13 MARK inflate.c LICENCE LICENSE HEADERS zlib.h zconf.h
        FILES adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c)

library(zstd PC libzstd VERSION 1.5 MARK lib/zstd.h LICENCE LICENSE HEADERS lib/zstd*.h
        FILES lib/common/*_common.c lib/common/error_private.c lib/common/fse_decompress.c
              lib/common/xxhash.c lib/decompress/*.c
        DEFINE ZSTD_DISABLE_ASM DYNAMIC_BMI2=0 ZSTD_NO_INLINE ZSTD_TRACE=0 ZSTD_NO_INTRINSICS
               HUF_FORCE_DECOMPRESS_X1 ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT)

library(expat PC expat VERSION 2.5 MARK lib/expat.h expat/lib/expat.h LICENCE COPYING
        HEADERS lib/expat*.h expat/lib/expat*.h
        FILES lib/xml*[ek].c expat/lib/xml*[ek].c # xmlparse.c, xmlrole.c and xmltok.c
        DEFINE BYTEORDER=1234 XML_CONTEXT_BYTES=1024 XML_DTD XML_GE=1 XML_NS XML_DEV_URANDOM
        CFLAGS -DXML_STATIC)
file(WRITE ${private_folder}/expat_config.h "")

library(jansson PC jansson VERSION 2.14 MARK src/jansson.h LICENCE LICENSE HEADERS src/jansson.h
        FILES src/*.c DEFINE HAVE_STDINT_H HAVE_UNISTD_H HAVE_ATOMIC_BUILTINS HAVE_SYNC_BUILTINS
                             __USE_MINGW_ANSI_STDIO=1)
file(WRITE ${private_folder}/jansson_private_config.h "")
set(json_inline inline)
foreach(feature long_long localeconv atomic_builtins sync_builtins)
  set(json_have_${feature} 1)
endforeach()
configure_file(${source}/src/jansson_config.h.in ${include_folder}/jansson_config.h)

# The window

library(cglm PC cglm VERSION 0.8 MARK include/cglm/cglm.h LICENCE LICENSE HEADERS include/cglm)

library(gif PC giflib VERSION 5.2 MARK gif_lib.h LICENCE COPYING HEADERS gif_lib.h
        FILES egif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c)

# One TrueType font, lightly hinted.
library(freetype PC freetype2 VERSION 2.12 MARK include/ft2build.h LICENCE LICENSE.TXT docs/FTL.TXT
        HEADERS include/*
        FILES src/base/ftbase.c src/base/ftbitmap.c src/base/ftdebug.c src/base/ftglyph.c
              src/base/ftinit.c src/base/ftstroke.c src/base/ftsystem.c src/autofit/autofit.c
              src/sfnt/sfnt.c src/smooth/smooth.c src/truetype/truetype.c
        DEFINE FT2_BUILD_LIBRARY FT_CONFIG_MODULES_H=<ft_modules.h>
               FT_CONFIG_OPTIONS_H=<ft_options.h>)
file(WRITE ${private_folder}/ft_modules.h [[
FT_USE_MODULE(FT_Module_Class, autofit_module_class)
FT_USE_MODULE(FT_Driver_ClassRec, tt_driver_class)
FT_USE_MODULE(FT_Module_Class, sfnt_module_class)
FT_USE_MODULE(FT_Renderer_Class, ft_smooth_renderer_class)
]])

# Copies a header of settings, without those that match the pattern.
function(copy_settings from to pattern)
  file(READ ${from} text)
  string(REGEX REPLACE "\n# *define +(${pattern})[^\n]*" "" text "${text}")
  file(WRITE ${to} "${text}")
endfunction()

string(JOIN | unused USE_ POSTSCRIPT ADOBE MAC_ GUESSING INCREMENTAL SVG ENVIRONMENT EMBEDDED COLOR
       GX_VAR BDF BYTECODE SUBPIXEL_HINTING)
copy_settings(${source}/include/freetype/config/ftoption.h ${private_folder}/ft_options.h
              "[FT]T_CONFIG_OPTION_(${unused})")

# Quadrille draws every pixel itself, so SDL needs only a window, events and its software renderer.
if(WIN32)
  set(system windows)
  set(system_files src/core/windows/SDL_windows.c src/thread/windows/*.c src/timer/windows/*.c
                   src/thread/generic/SDL_syscond.c src/loadso/windows/*.c)
  set(system_libraries user32 gdi32 imm32 ole32 oleaut32 shell32 version winmm uuid)
else()
  set(system emscripten)
  set(system_files src/thread/generic/*.c src/timer/unix/*.c src/loadso/dummy/*.c)
endif()
library(SDL2 PC sdl2 VERSION 2.26 MARK src/SDL.c LICENCE LICENSE.txt HEADERS include/*.h INTO SDL2
        FILES src/*.c src/atomic/*.c src/cpuinfo/*.c src/events/SDL_*.c src/file/*.c src/stdlib/*.c
              src/render/*.c src/render/software/*.c src/thread/*.c src/timer/*.c src/video/*.c
              src/video/dummy/*.c src/video/${system}/*.c ${system_files}
        DEFINE HAVE_LIBC DYNAPI_NEEDS_DLOPEN SDL_LEAN_AND_MEAN=1 SDL_VIDEO_RENDER_SW=1
               SDL_HAVE_BLIT_N=1
        CFLAGS -DSDL_MAIN_HANDLED LIBS ${system_libraries})
set(settings ${include_folder}/SDL2/SDL_config_${system}.h)
string(JOIN | unused AUDIO JOYSTICK HAPTIC HIDAPI SENSOR POWER FILESYSTEM LOADSO_DLOPEN
       VIDEO_RENDER VIDEO_OPENGL VIDEO_VULKAN)
copy_settings(${source}/include/SDL_config_${system}.h ${settings}
              "SDL_(${unused})|HAVE_(DLOPEN|ICONV|IMMINTRIN|D3D|DXGI|XINPUT|DINPUT)")
foreach(part AUDIO JOYSTICK HAPTIC HIDAPI SENSOR POWER)
  file(APPEND ${settings} "#define SDL_${part}_DISABLED 1\n")
endforeach()
if(WIN32)
  # Nearly every file includes it, and it is most of what the compiler reads.
  target_precompile_headers(SDL2 PRIVATE <intrin.h>)
else()
  file(APPEND ${settings} "#define SDL_LOADSO_DISABLED 1\n#define SDL_VIDEO_DRIVER_DUMMY 1\n")
endif()

library(SDL2_ttf PC SDL2_ttf VERSION 2.20 MARK SDL_ttf.c LICENCE LICENSE.txt HEADERS SDL_ttf.h
        INTO SDL2 FILES SDL_ttf.c DEFINE TTF_USE_HARFBUZZ=0 TTF_USE_SDF=0 LIBS freetype SDL2)

# Saving a PNG, with the encoder that SDL2_image carries.
library(SDL2_image PC SDL2_image VERSION 2.6 MARK IMG_png.c src/IMG_png.c LICENCE LICENSE.txt
        HEADERS SDL_image.h include/SDL_image.h INTO SDL2 FILES IMG_png.c src/IMG_png.c
        DEFINE USE_STBIMAGE LIBS SDL2)
