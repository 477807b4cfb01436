#!/bin/sh
# From AISHELL-3 (OpenSLR 93), unpacked into a folder of its own, to a model in exp/aishell3.
# Options go to `toneasr train`. Run it again to resume.
set -eu
[ $# -ge 1 ] || { echo "usage: $0 data_aishell3 [OPTION]..." >&2; exit 2; }
exec toneasr train "$(dirname "$0")/aishell3.toml" --data "$@"
