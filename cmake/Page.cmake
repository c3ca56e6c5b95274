# What `report --format html` needs: Prism, which goes into each page.

# Sets `variable` to the folder that has `file`: an installed one, or else in a pinned release.
function(_ladder_find_file variable name file suffix repository tag folder)
  find_path(${variable} ${file} PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH} PATH_SUFFIXES ${suffix})
  if(NOT ${variable})
    message(STATUS "Ladder: fetching ${name} ${tag}")
    FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${name})
    set(${variable} ${${name}_SOURCE_DIR}/${folder} PARENT_SCOPE)
  endif()
endfunction()

_ladder_find_file(LADDER_PRISM_DIR prism prism-core.js share/nodejs/prismjs/components
                  https://github.com/PrismJS/prism v1.30.0 components)

# Appends to `source` a constant with `opening` and the text of the files that follow.
macro(_ladder_embed name opening)
  set(text "${opening}")
  foreach(file ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} part)
    string(APPEND text "\n${part}")
  endforeach()
  # Either would confuse a browser about where the script ends.
  string(REPLACE "</script" "<\\/script" text "${text}")
  string(REPLACE "<!--" "<\\!--" text "${text}")
  string(APPEND source "const char* const ladder::${name} = R\"page(${text})page\";\n")
endmacro()

# Writes the source file `output`, with the page's style and scripts.
function(_ladder_embed_page output)
  set(source "#include \"report/page/html.hpp\"\n")
  _ladder_embed(kPageStyle "" ${Ladder_SOURCE_DIR}/harness/report/page/page.css)
  _ladder_embed(kPageScript "" ${Ladder_SOURCE_DIR}/harness/report/page/page.js)
  set(prism core clike c cpp python)
  list(TRANSFORM prism REPLACE ".+" "${LADDER_PRISM_DIR}/prism-\\0.js")
  _ladder_embed(kHighlighter "/* Prism, (c) Lea Verou, under the MIT License */" ${prism})
  file(WRITE ${output}.new "${source}")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
endfunction()
