#!/bin/sh
# After an edit: formats each edited file, with a formatter that the repo uses and this machine has, and tells the agent
# what the repo's linter finds in it. It says nothing when a formatter fails, since half-finished code often does not parse.
#
# Each formatters/*.txt beside this script describes formatters and linters, in lines of these kinds. Add a file for one of your own.
#   files GLOB...          Starts a formatter or a linter, for files with these names. A glob after ! leaves its matches out.
#   when NAME,NAME [REGEX] The repo uses it if one of these files, with a line that matches, is in the edited file's folder or above.
#                          The nearest one wins, and the formatter runs in that folder.
#   pipe PROGRAM ARG...    It reads the text and prints the result. A file whose committed version it would change is left alone.
#   run PROGRAM ARG...     It changes the file in place.
#   lint PROGRAM ARG...    It changes nothing, and exits with 1 if it has findings. The agent waits, so it must be quick.
# In an argument, {} is the file's path. PROGRAM may list several, with commas. One with a slash is looked for
# in that folder and above it, and any other on PATH.
exec 3>&1 >/dev/null 2>&1
set -f

# Version managers and package managers would otherwise fetch a tool that is missing, or rewrite a lockfile.
export RUSTUP_AUTO_INSTALL=0 MISE_AUTO_INSTALL=false MISE_NOT_FOUND_AUTO_INSTALL=false TFENV_AUTO_INSTALL=false TENV_AUTO_INSTALL=false
export BUNDLE_AUTO_INSTALL=false BUNDLE_FROZEN=true HEX_OFFLINE=1 CHECKPOINT_DISABLE=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1

root=$(cd "$(dirname "$0")/../.." && pwd -P) || exit 0
payload=$(cat)

# Prints the payload's string fields of these names. Inside another JSON string the quotes would be escaped.
# A Windows path has its backslashes doubled.
fields() {
  printf %s "$payload" | grep -Eo "\"($1)\": *\"[^\"]*\"" | sed 's/^"[^"]*": *"//;s/"$//;s|\\\\|/|g'
}

# Prints the real path of each edited file. Each client has its own name for the path, and a patch can change several files.
edited_files() {
  cd "$(fields cwd | head -n 1)" || cd "$root" || return
  { fields 'file_path|filePath|path' | grep . ||
    printf %s "$payload" | grep -Eo '\*\*\* (Add File|Update File|Move to): [^\\"]*' | sed 's/^[^:]*: //'; } |
    while read -r file; do
      [ -f "$file" ] && [ ! -L "$file" ] && folder=$(cd "$(dirname -- "$file")" && pwd -P) && printf '%s\n' "$folder/${file##*/}"
    done | sort -u
}

# Succeeds if the edited file's name fits the globs.
fits() {
  result=1
  for glob; do
    case $name in
      ${glob#!}) [ "$glob" = "${glob#!}" ] && result=0 || return 1 ;;
    esac
  done
  return $result
}

# Succeeds if one of the files in $1 is in the current folder, and has a line that matches $2.
has_sign() {
  IFS=, && set +f
  for sign in $1; do
    unset IFS && set -f
    [ -f "$sign" ] && { [ -z "$2" ] || grep -Eq -e "$2" "./$sign"; } && return 0
  done
  return 1
}

# Sets $program to the first of the programs in $1 that is installed.
find_program() {
  IFS=,
  for candidate in $1; do
    unset IFS
    case $candidate in
      */*)
        above=$PWD
        until [ -x "$above/$candidate" ] || [ "$above" = "$root" ]; do above=${above%/*}; done
        program=$above/$candidate && [ -x "$program" ] && return 0
        ;;
      *) program=$(command -v "$candidate") && return 0 ;;
    esac
  done
  return 1
}

# Runs $program with $arguments, in which {} stands for the edited file.
run_program() {
  set --
  for word in $arguments; do
    case $word in
      *{}*) word=${word%%"{}"*}./${file#"$PWD"/}${word#*"{}"} ;;
    esac
    set -- "$@" "$word"
  done
  "$program" "$@"
}

pipe_through_formatter() {
  work=$(mktemp -d) || return
  trap 'rm -rf "$work"' EXIT
  cp "$file" "$work/edited" && run_program <"$work/edited" >"$work/formatted" && [ -s "$work/formatted" ] || return
  cmp -s "$work/edited" "$work/formatted" && return
  if git -C "$folder" cat-file blob "HEAD:./$name" >"$work/committed"; then
    run_program <"$work/committed" | cmp -s "$work/committed" - || return
  fi
  # Somebody may have saved the file while the formatter ran.
  cmp -s "$work/edited" "$file" && cat "$work/formatted" >"$file"
}

# Runs the formatter or the linter, as $1 says, and exits, if the current folder shows that the repo uses one for the file.
try_folder() {
  while read -r kind first rest; do
    case $1:$kind in
      *:files) is_used= && is_for_file= && fits $first $rest && is_for_file=1 ;;
      *:when) [ -n "$is_for_file" ] && [ -z "$is_used" ] && has_sign "$first" "$rest" && is_used=1 ;;
      format:pipe | format:run | lint:lint)
        [ -n "$is_used" ] || continue
        # If it is not installed, another one must not take its place.
        find_program "$first" || exit 0
        arguments=$rest
        case $kind in
          pipe) pipe_through_formatter ;;
          run) run_program </dev/null ;;
          lint) found=$(run_program </dev/null 2>&1) || { [ $? = 1 ] && printf '%s\n' "$found"; } ;;
        esac
        exit 0
        ;;
    esac
  done <<END
$formatters
END
}

try_each_folder() (
  cd "$folder" || exit 0
  while try_folder "$1"; [ "$PWD" != "$root" ]; do
    cd .. || exit 0
  done
)

# Formats $file, and prints its findings. Fixtures can be wrong on purpose, and vendored code is not the repo's own.
format_and_lint() {
  folder=${file%/*} name=${file##*/}
  case ${file#"$root"} in
    "$file" | [!/]* | */testdata/* | */fixtures/* | */__fixtures__/* | */__snapshots__/* | */vendor/* | */third_party/* | */node_modules/*) return ;;
  esac
  try_each_folder format >/dev/null
  try_each_folder lint
}

set +f
formatters=$(for list in "$root"/.claude/hooks/formatters/*.txt; do tr -d '\r' <"$list" && echo; done)
set -f
findings=$(edited_files | while read -r file; do format_and_lint; done | head -n 100)
[ -n "$findings" ] || exit 0

note=$(printf '%s\n' "Lint findings in what you just edited. Fix each one that your next edit does not." "" "$findings" |
  tr '\t' ' ' | tr -d '\000-\011\013-\037' | sed 's/[\\"]/\\&/g;s/$/\\n/' | tr -d '\n')
# Cursor and Copilot each have a field of their own. Codex drops a reply with one that it does not know.
case $payload in
  *\"cursor_version\":*) own="\"additional_context\":\"$note\"," ;;
  *\"timestamp\":*) own="\"additionalContext\":\"$note\"," ;;
  *) own= ;;
esac
printf '{%s"hookSpecificOutput":{"hookEventName":"%s","additionalContext":"%s"}}\n' "$own" "$(fields hook_event_name | head -n 1)" "$note" >&3
