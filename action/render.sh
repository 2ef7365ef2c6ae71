#!/usr/bin/env bash
# The action: builds quadlife unless the cache has brought it, then writes each
# line of INPUT_OUTPUTS. Inputs come in variables, and are never evaluated.
set -euo pipefail

root=$RUNNER_TEMP/quadlife
if [[ ! -x $root/bin/quadlife ]]; then
  env -u GITHUB_TOKEN cargo install --locked --root "$root" --path "$(dirname "$0")/.."
fi
export QUADLIFE_GITHUB_URL=${QUADLIFE_GITHUB_URL:-${GITHUB_SERVER_URL:-}}

written=0
while read -r line; do
  [[ -n $line ]] || continue
  file=${line%%\?*}
  "$root/bin/quadlife" render --output="$file" --query="${line#"$file"}" -- "$INPUT_USER"
  written=$((written + 1))
done <<<"${INPUT_OUTPUTS//$'\r'/}"

if ((written == 0)); then
  echo "quadlife: the outputs input names no file, such as quadlife.svg" >&2
  exit 2
fi
