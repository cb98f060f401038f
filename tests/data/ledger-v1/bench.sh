# shellcheck shell=bash
printf 'n,ms\n1,10\n' >"$1"
printf 'n,ms\n1,%s\n' "$(cat kernel)" >"$2"
