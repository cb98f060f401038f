# clang-tidy on the sources that a change affects. With a baseline, only new findings count.
version: 1
gates:
  clang-tidy:
    requires: [clang-tidy]
    findings: output
    exit-codes: [0]
    sources: ['*.c', '*.cc', '*.cpp', '*.cxx']
    paths: ['*.c', '*.cc', '*.cpp', '*.cxx', '*.h', '*.hh', '*.hpp', '*.hxx', '*.inc', '*.inl', '*.ipp', '*.in',
            .clang-tidy, CMakeLists.txt, '*.cmake', compile_flags.txt]
    env: {CMAKE_OPTIONS: '', TIDY_OPTIONS: '', BUILD_FOLDER: ''}
    run: |
      work=$(mktemp -d)
      trap 'rm -rf "$work"' EXIT
      if [ -z "$BUILD_FOLDER" ] && [ -f CMakeLists.txt ]; then
        BUILD_FOLDER=.gatehouse-tidy
        cmake -S . -B $BUILD_FOLDER -DCMAKE_EXPORT_COMPILE_COMMANDS=ON $CMAKE_OPTIONS >"$work/cmake" 2>&1 ||
          { cat "$work/cmake"; exit 1; }
      fi
      # CMake names no standard where the compiler's default will do, and clang-tidy's may be an older one.
      standard=$(echo __cplusplus | ${CXX:-c++} -x c++ -E -P - 2>/dev/null | sed -n 's/^20\(1[147]\|20\).*/\1/p')
      export work standard BUILD_FOLDER
      [ -z "$BUILD_FOLDER" ] || ls "$BUILD_FOLDER/compile_commands.json" >/dev/null
      # A source that this build leaves out, such as another system's, is left out here too.
      status=0
      xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" sh -c '
        [ -n "$1" ] || exit 0
        [ -z "$BUILD_FOLDER" ] ||
          grep -qF -e "/${1#./}\"" -e "\"${1#./}\"" "$BUILD_FOLDER/compile_commands.json" || exit 0
        out=$(mktemp "$work/out.XXXXXX")
        case $1 in *.c) standard= ;; esac
        clang-tidy --quiet ${BUILD_FOLDER:+-p "$BUILD_FOLDER"} ${standard:+--extra-arg-before=-std=gnu++$standard} \
          $TIDY_OPTIONS "$1" >"$out" 2>&1
        case $? in 0) ;; 1) grep -q ":[0-9]*: error: " "$out" || exit 1 ;; *) exit 1 ;; esac
        ! grep -q "^Error parsing " "$out"
      ' sh <"$GATEHOUSE_SOURCES" || status=$?
      find "$work" -name 'out.*' -exec cat {} +
      exit $status
