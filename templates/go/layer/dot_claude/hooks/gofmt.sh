#!/bin/sh
# PostToolUse: formats the one Go file that was just edited.
# It stays silent on failure. Half-finished code often does not parse, and the checks report it later.
exec >/dev/null 2>&1

# Inside another JSON string these quotes would be escaped. A Windows path has its backslashes doubled.
file=$(grep -o '"file_path": *"[^"]*\.go"' | sed -n '1{s/^"file_path": *"//;s/"$//;s|\\\\|/|g;p;}')
[ -f "$file" ] && [ ! -L "$file" ] || exit 0
root=$(cd "$(dirname "$0")/../.." && pwd -P) && folder=$(cd "$(dirname "$file")" && pwd -P) || exit 0

case $folder/ in
  "$root"/*) ;;
  *) exit 0 ;;
esac
# Fixtures can be badly formatted on purpose, and vendored code is not ours.
case ${folder#"$root"}/ in
  */testdata/* | */vendor/*) ;;
  *) gofmt -w "$file" ;;
esac
exit 0
