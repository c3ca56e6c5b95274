# What `report --format html` needs: dtl for its diffs, and highlight.js, which goes into each page.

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

_ladder_find_file(LADDER_DTL_DIR dtl dtl/dtl.hpp include https://github.com/cubicdaiya/dtl v1.20 .)
_ladder_find_file(LADDER_HIGHLIGHT_DIR highlightjs highlight.min.js share/javascript/highlight.js
                  https://github.com/highlightjs/cdn-release 9.18.5 build)

# Writes the source file `output`, with the page's style and scripts.
function(_ladder_embed_page output)
  set(files ${Ladder_SOURCE_DIR}/harness/report/page/page.css ${Ladder_SOURCE_DIR}/harness/report/page/page.js
            ${LADDER_HIGHLIGHT_DIR}/highlight.min.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(names kPageStyle kPageScript kHighlighter)
  set(source "#include \"report/page/html.hpp\"\n")
  foreach(name file IN ZIP_LISTS names files)
    file(READ ${file} text)
    # Either would confuse a browser about where the script ends.
    string(REPLACE "</script" "<\\/script" text "${text}")
    string(REPLACE "<!--" "<\\!--" text "${text}")
    if(name STREQUAL kHighlighter)
      string(PREPEND text "/* highlight.js, (c) Ivan Sagalaev and others, under the BSD 3-Clause License */\n")
    endif()
    string(APPEND source "const char* const ladder::${name} = R\"page(${text})page\";\n")
  endforeach()
  file(WRITE ${output}.new "${source}")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
endfunction()
