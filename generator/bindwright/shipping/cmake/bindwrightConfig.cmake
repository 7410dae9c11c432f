# bindwright_add_module(<module> TARGET <library> (HEADERS <header>... | PRESET <bindwright.toml>)
#                       [OUT <folder>] [OPTIONS <argument>...])
#
# Builds a Python module with the library's include paths, definitions and linked libraries. The library's
# source files are read, to learn what its functions do.

find_program(BINDWRIGHT_EXECUTABLE bindwright REQUIRED)

# Lists `-l` options for a target and all that it links.
function(_bindwright_libraries target result)
  set(found "")
  set(waiting ${target})
  set(seen "")
  while(waiting)
    list(POP_FRONT waiting item)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
    if(item IN_LIST seen)
      continue()
    endif()
    list(APPEND seen "${item}")
    if(TARGET "${item}")
      get_target_property(type ${item} TYPE)
      get_target_property(imported ${item} IMPORTED)
      get_target_property(real ${item} ALIASED_TARGET)
      if(type STREQUAL "STATIC_LIBRARY" AND NOT imported)
        if(NOT real)
          set(real ${item})
        endif()
        set_target_properties(${real} PROPERTIES POSITION_INDEPENDENT_CODE ON)
      endif()
      if(type MATCHES "^(STATIC|SHARED|UNKNOWN)_LIBRARY$")
        list(APPEND found "-l$<TARGET_FILE:${item}>" "-L$<TARGET_FILE_DIR:${item}>")
      endif()
      get_target_property(linked ${item} INTERFACE_LINK_LIBRARIES)
      if(linked)
        list(APPEND waiting ${linked})
      endif()
    elseif(NOT item MATCHES "^(-[^l]|\\$<|::@)")
      string(REGEX REPLACE "^-l" "" item "${item}")
      list(APPEND found "-l${item}")
    endif()
  endwhile()
  set(${result} ${found} PARENT_SCOPE)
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
  _bindwright_libraries(${arg_TARGET} libraries)
  _bindwright_sources(${arg_TARGET} sources)
  get_target_property(type ${arg_TARGET} TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    set(prefix INTERFACE_)
  endif()
  set(includes "$<TARGET_PROPERTY:${arg_TARGET},${prefix}INCLUDE_DIRECTORIES>")
  set(defines "$<TARGET_PROPERTY:${arg_TARGET},${prefix}COMPILE_DEFINITIONS>")
  set(standard "$<TARGET_PROPERTY:${arg_TARGET},CXX_STANDARD>")
  set(features "$<TARGET_PROPERTY:${arg_TARGET},${prefix}COMPILE_FEATURES>")
  # It runs on every build: bindwright knows every file that it read, and returns at once if none changed.
  add_custom_target(${module}_python ALL
    COMMAND "${CMAKE_COMMAND}" -E env "CXX='${CMAKE_CXX_COMPILER}'"
      "${BINDWRIGHT_EXECUTABLE}" build ${arg_HEADERS} ${arg_PRESET} --module ${module} --out "${arg_OUT}"
      "$<$<BOOL:${includes}>:-I$<JOIN:${includes},;-I>>"
      "$<$<BOOL:${defines}>:-D$<JOIN:${defines},;-D>>"
      "$<$<BOOL:${standard}>:--std=${standard}>"
      "$<$<IN_LIST:cxx_std_20,${features}>:--std=20>"
      ${libraries} ${sources} ${arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_dependencies(${module}_python ${arg_TARGET})
endfunction()
