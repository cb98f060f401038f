# shellcheck shell=bash
# Sourced by the action's scripts.

# is_on NAME VALUE: a mistake such as `no` is an error, and is not taken for true or false.
is_on() {
  case ${2,,} in
    true) return 0 ;;
    false) return 1 ;;
  esac
  echo "gatehouse: the action's input \`$1\` is neither true nor false; correct it in the workflow" >&2
  exit 2
}
