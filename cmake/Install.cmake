# What `cmake --install` installs, besides Ladder::kernels.

install(TARGETS ladder RUNTIME_DEPENDENCY_SET readers)
install(RUNTIME_DEPENDENCY_SET readers DESTINATION ${LADDER_INSTALL_PRIVATEDIR}
        PRE_INCLUDE_REGEXES "^lib(nifti2|znz)\\." PRE_EXCLUDE_REGEXES ".")

install(DIRECTORY harness/include/ladder TYPE INCLUDE)
install(DIRECTORY harness/ DESTINATION ${LADDER_INSTALL_DATADIR}/harness
        FILES_MATCHING PATTERN "*.hpp" REGEX "/harness/(gpu/[^/]+|main\\.cpp)$"
        REGEX "/harness/include$" EXCLUDE)

# The package, with the very fmt and Google Benchmark that the harness was built with, whether they
# were found or fetched: the machine that it ends up on may have other versions, or none.
block()
  function(_ladder_from_package result folder)
    _ladder_installed_path(path ${LADDER_INSTALL_PACKAGEDIR} ${folder})
    set(${result} "\${CMAKE_CURRENT_LIST_DIR}/${path}" PARENT_SCOPE)
  endfunction()
  _ladder_from_package(private ${LADDER_INSTALL_PRIVATEDIR})
  _ladder_from_package(headers ${CMAKE_INSTALL_INCLUDEDIR})
  _ladder_from_package(sources ${LADDER_INSTALL_DATADIR}/harness)

  set(libraries "")
  foreach(target IN LISTS LADDER_LIBRARY_TARGETS)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "SHARED_LIBRARY")
      set(name $<TARGET_SONAME_FILE_NAME:${target}>)
    else()
      string(REGEX REPLACE "(.*::)?(.+)" "lib\\2.a" name ${target})
    endif()
    install(FILES $<TARGET_FILE:${target}> DESTINATION ${LADDER_INSTALL_PRIVATEDIR} RENAME ${name})
    list(APPEND libraries "${private}/${name}")
  endforeach()

  set(staged ${PROJECT_BINARY_DIR}/CMakeFiles/install)
  _ladder_write_package(${staged} "\${CMAKE_CURRENT_LIST_DIR}" "${headers}" "${sources}" "${libraries}")
  set(modules BuildInfo Components Cuda EmbedSources Harness Prebuilt Studies Toolchain)
  list(TRANSFORM modules REPLACE ".+" "cmake/\\0.cmake")
  install(FILES ${staged}/LadderConfig.cmake ${staged}/LadderConfigVersion.cmake ${modules}
          DESTINATION ${LADDER_INSTALL_PACKAGEDIR})

  # The scripts, and for each a command in bin that gives it the installed program.
  set(scripts ${LADDER_INSTALL_DATADIR}/scripts)
  install(FILES scripts/ladder_program.py scripts/plot_style.py scripts/case_plots.py
                scripts/family_plots.py DESTINATION ${scripts})
  _ladder_installed_path(scripts_from_bin ${CMAKE_INSTALL_BINDIR} ${scripts})
  foreach(script figures.py paper.py slurm)
    cmake_path(GET script STEM stem)
    configure_file(cmake/launcher.in ${staged}/ladder-${stem} @ONLY)
    install(PROGRAMS scripts/${script} DESTINATION ${scripts})
    install(PROGRAMS ${staged}/ladder-${stem} TYPE BIN)
  endforeach()
endblock()

# For Python variants of the built-in problems.
if(SKBUILD)
  install(TARGETS ladder_module DESTINATION ${CMAKE_INSTALL_BINDIR})
  return()
endif()

# The manual, and all that it links to, as they lie in a checkout.
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples problems reference variants TYPE DOC PATTERN build EXCLUDE PATTERN generated EXCLUDE
        PATTERN __pycache__ EXCLUDE)
foreach(folder bindings/include harness/include results/h100)
  install(DIRECTORY ${folder}/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/${folder})
endforeach()
install(FILES tests/teukolsky/golden.json DESTINATION ${CMAKE_INSTALL_DOCDIR}/tests/teukolsky)
