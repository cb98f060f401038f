# shellcheck shell=bash
# Sourced by the action's scripts.

# is_on NAME VALUE: a slip such as `no` must not pass for either answer.
is_on() {
  case ${2,,} in
    true) return 0 ;;
    false) return 1 ;;
  esac
  echo "gatehouse: the action's input \`$1\` is neither true nor false; correct it in the workflow" >&2
  exit 2
}
