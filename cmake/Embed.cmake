# A script that writes every file under FOLDER into the C file OUTPUT, as the table that
# src/io/asset.h declares. String literals compile many times faster than lists of numbers.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
set(rows "")
foreach(name ${names})
  file(READ ${FOLDER}/${name} hex HEX)
  file(SIZE ${FOLDER}/${name} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND rows "    {\"${name}\", \"${bytes}\", ${size}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"io/asset.h\"\n\nconst qd_asset qd_assets[] = {\n${rows}    {0}};\n")
