# shellcheck shell=bash
test -s kernel
