# A script: writes OUTPUT, which records the commit of SOURCE, the COMPILER, the FLAGS and the
# folder of the Ladder PACKAGE.
execute_process(COMMAND git -C ${SOURCE} rev-parse --verify --quiet HEAD
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
execute_process(COMMAND git -C ${SOURCE} status --porcelain OUTPUT_VARIABLE changes ERROR_QUIET)
set(dirty false)
if(changes)
  set(dirty true)
endif()
string(REGEX REPLACE " +" " " FLAGS "${FLAGS}")
string(STRIP "${FLAGS}" FLAGS)

# The file is touched only when its content changes.
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "ladder/build_info.hpp"
const ladder::BuildInfo ladder::kBuildInfo{"@commit@", @dirty@, R"=(@COMPILER@)=", R"=(@FLAGS@)="};
namespace ladder { extern const char* const kBuiltWithPackage = R"=(@PACKAGE@)="; }
]])
