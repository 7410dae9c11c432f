# bindwright_add_module(<module> TARGET <library> (HEADERS <header>... | PRESET <bindwright.toml>)
#                       [OUT <folder>] [OPTIONS <argument>...])
#
# Builds a Python module with the flags that the library is compiled with and all that it links. The library's
# source files are read, to learn what its functions do.

find_program(BINDWRIGHT_EXECUTABLE bindwright REQUIRED)

# Makes a target and all that it links fit to go into a shared module.
function(_bindwright_position_independent target)
  set(waiting ${target})
  set(seen "")
  while(waiting)
    list(POP_FRONT waiting item)
    if(item IN_LIST seen OR NOT TARGET "${item}")
      continue()
    endif()
    list(APPEND seen "${item}")
    get_target_property(type ${item} TYPE)
    get_target_property(imported ${item} IMPORTED)
    get_target_property(real ${item} ALIASED_TARGET)
    if(real)
      list(APPEND waiting ${real})
      continue()
    endif()
    get_target_property(linked ${item} INTERFACE_LINK_LIBRARIES)
    if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$" AND NOT imported)
      set_target_properties(${item} PROPERTIES POSITION_INDEPENDENT_CODE ON)
      get_target_property(private ${item} LINK_LIBRARIES)
      get_target_property(sources ${item} SOURCES)
      string(REGEX MATCHALL "TARGET_OBJECTS:[^>]+" objects "${sources}")
      list(APPEND linked ${private} ${objects})
    endif()
    # Generator expressions have no value yet, so any name inside one counts.
    string(REGEX MATCHALL "[A-Za-z0-9_.+-]+(::[A-Za-z0-9_.+-]+)*" names "${linked}")
    list(APPEND waiting ${names})
  endwhile()
endfunction()

# Adds an empty module that uses the target. `bindwright record` notes the flags with which CMake builds it.
function(_bindwright_add_probe probe target)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${probe}")
  file(GENERATE OUTPUT "${folder}/empty.cc" CONTENT "")
  add_library(${probe} MODULE EXCLUDE_FROM_ALL "${folder}/empty.cc")
  set(recorder "\"${BINDWRIGHT_EXECUTABLE}\" record")
  set_target_properties(${probe} PROPERTIES
    RULE_LAUNCH_COMPILE "${recorder}" RULE_LAUNCH_LINK "${recorder}" CXX_COMPILER_LAUNCHER "" CXX_LINKER_LAUNCHER ""
    CXX_CLANG_TIDY "" CXX_CPPCHECK "" CXX_CPPLINT "" CXX_INCLUDE_WHAT_YOU_USE "" CXX_SCAN_FOR_MODULES OFF
    AUTOMOC OFF UNITY_BUILD OFF DISABLE_PRECOMPILE_HEADERS ON EXPORT_COMPILE_COMMANDS OFF DEFINE_SYMBOL ""
    SKIP_BUILD_RPATH OFF BUILD_WITH_INSTALL_RPATH OFF LIBRARY_OUTPUT_DIRECTORY "${folder}")
  get_target_property(type ${target} TYPE)
  get_target_property(imported ${target} IMPORTED)
  if(NOT type MATCHES "^(EXECUTABLE|MODULE_LIBRARY)$")
    target_link_libraries(${probe} PRIVATE ${target})
  endif()
  if(imported OR type STREQUAL "INTERFACE_LIBRARY")
    return()
  endif()
  # The headers must mean what they do in the library's own sources, so its private settings count too.
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS COMPILE_FEATURES)
    set_property(TARGET ${probe} PROPERTY ${property} "$<TARGET_PROPERTY:${target},${property}>")
  endforeach()
  foreach(property CXX_STANDARD CXX_EXTENSIONS COMPILE_FLAGS)
    get_target_property(value ${target} ${property})
    if(NOT value MATCHES "-NOTFOUND$")
      set_property(TARGET ${probe} PROPERTY ${property} "${value}")
    endif()
  endforeach()
  get_target_property(home ${target} SOURCE_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    get_directory_property(flags DIRECTORY "${home}" DEFINITION CMAKE_CXX_FLAGS)
    set_property(TARGET ${probe} APPEND_STRING PROPERTY COMPILE_FLAGS " ${flags}")
  endif()
endfunction()

# Lists `--read` options for a target's C and C++ files. One that the build generates may not exist yet, and is left out.
function(_bindwright_sources target result)
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  set(found "")
  foreach(source IN LISTS sources)
    if(source MATCHES "\\.(c|cc|cpp|cxx|c\\+\\+|C)$")
      get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${folder}")
      if(EXISTS "${path}")
        list(APPEND found "--read=${path}")
      endif()
    endif()
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

function(bindwright_add_module module)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TARGET;PRESET;OUT" "HEADERS;OPTIONS")
  if(NOT TARGET "${arg_TARGET}" OR NOT (arg_HEADERS OR arg_PRESET))
    message(FATAL_ERROR "bindwright_add_module(${module}) needs an existing TARGET, and HEADERS or a PRESET")
  endif()
  if(NOT arg_OUT)
    set(arg_OUT "${CMAKE_CURRENT_BINARY_DIR}/python")
  endif()
  set(probe ${module}_python_flags)
  _bindwright_position_independent(${arg_TARGET})
  _bindwright_add_probe(${probe} ${arg_TARGET})
  _bindwright_sources(${arg_TARGET} sources)
  # It runs on every build: bindwright knows every file that it read, and returns at once if none changed.
  add_custom_target(${module}_python ALL
    COMMAND "${CMAKE_COMMAND}" -E env "CXX='${CMAKE_CXX_COMPILER}'"
      "${BINDWRIGHT_EXECUTABLE}" build ${arg_HEADERS} ${arg_PRESET} --module ${module} --out "${arg_OUT}"
      "--flag=@$<TARGET_OBJECTS:${probe}>.flags" "--link-flag=@$<TARGET_FILE:${probe}>.flags"
      ${sources} ${arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_dependencies(${module}_python ${probe} ${arg_TARGET})
endfunction()
