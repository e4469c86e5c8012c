#!/bin/bash
# Runs the commands in the manual's `console` blocks, and compares what they print with what is shown there.
# shellcheck source=ctest-suite/common.sh
source "$(dirname "$0")/common.sh"

ln -s "$suite/../examples" examples
# The backquotes are Markdown's.
# shellcheck disable=SC2016
sed -n '/^```console$/,/^```$/ { /^```/!p }' "$suite/../docs/getting-started.md" examples/README.md >shown
says '^\$ ' shown

sed -n 's/^\$ //p' shown | while IFS= read -r command; do
  echo "\$ $command"
  timeout 120 bash -c "$command" </dev/null 2>&1 || echo "(status $?)"
done >printed
diff -u shown printed
