#!/usr/bin/env bash
# The action's step for `branch`: publishes FOLDER, then puts the pictures and the README's lines
# for them in the run's summary.
set -euo pipefail
# shellcheck source=action/common.sh
source "$(dirname "$0")/common.sh"

repository=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
alt="My contribution graph, playing the Game of Life"

# Percent-encodes a path, which leaves nothing that HTML, Markdown or a srcset would mind.
encode() {
  local LC_ALL=C index byte code
  for ((index = 0; index < ${#1}; index++)); do
    byte=${1:index:1}
    printf -v code %d "'$byte"
    if [[ $byte == [A-Za-z0-9/._-] ]]; then printf %s "$byte"; else printf %%%02X $((code & 255)); fi
  done
}

# address REVISION OUTPUT. Unlike raw.githubusercontent.com, this form also works in a private
# repository and on an Enterprise server.
address() {
  local file=${2%%\?*}
  echo "$repository/raw/$(encode "$1/${file#./}")"
}

# As in quadlife itself, extensions and parameters take any letter case.
shopt -s nocasematch
has_parameter() { [[ $1 =~ [?\&]($2)(\&|$) ]]; }
is_dark() { has_parameter "$1" 'dark(=(true|1|yes|on)?)?'; }
is_light() { has_parameter "$1" 'dark=(false|0|no|off)'; }
is_image() { [[ ${1%%\?*} =~ \.(svg|gif|png)$ ]]; }

# is_pair LIGHT DARK: whether two outputs are one picture for both colour schemes. The light one
# says dark=false, or is named after the dark one, as light.svg is after dark.svg and a.svg after a-dark.svg.
is_pair() {
  is_image "$1" && is_image "$2" && ! is_dark "$1" && is_dark "$2" || return 1
  local light_file=${1%%\?*} dark_file=${2%%\?*}
  is_light "$1" || [[ $light_file == "${dark_file/dark/light}" || $light_file == "${dark_file/[-_.]dark/}" ]]
}

# image REVISION OUTPUT. A year fills the README's column. Other shapes would be blown up by that.
image() {
  local width=' width="100%"'
  ! has_parameter "$2" '(layout|months|canvas)=[^&]*' || width=
  echo "<img alt=\"$alt\" src=\"$(address "$1" "$2")\"$width>"
}

# picture REVISION LIGHT DARK
picture() {
  echo '<picture>'
  echo "  <source media=\"(prefers-color-scheme: dark)\" srcset=\"$(address "$1" "$3")\">"
  echo "  $(image "$1" "$2")"
  echo '</picture>'
}

# readme_lines REVISION OUTPUT… A light and a dark output on neighbouring lines make one picture.
readme_lines() {
  local revision=$1
  shift
  while (($#)); do
    if is_pair "$1" "${2:-}"; then
      picture "$revision" "$1" "$2"
      shift
    elif is_pair "${2:-}" "$1"; then
      picture "$revision" "$2" "$1"
      shift
    elif is_image "$1"; then
      image "$revision" "$1"
    else
      echo "<a href=\"$(address "$revision" "$1")\">$(encode "${1%%\?*}")</a>"
    fi
    shift
  done
}

published=$(mktemp "$RUNNER_TEMP/quadlife-commit.XXXXXX")
"$project/action/publish.sh" "$FOLDER" "$repository.git" "$INPUT_BRANCH" 2>&1 >"$published" | report

outputs=()
while IFS= read -r output; do outputs+=("$output"); done <<<"$(entries "$INPUT_OUTPUTS")"

# The summary shows this run's commit, since GitHub caches a branch's files for some minutes.
cat >>"$GITHUB_STEP_SUMMARY" <<SUMMARY
$(readme_lines "$(<"$published")" "${outputs[@]}")

Paste this into your README. It always shows the latest run's picture.

\`\`\`html
$(readme_lines "$INPUT_BRANCH" "${outputs[@]}")
\`\`\`
SUMMARY
