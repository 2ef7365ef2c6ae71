#!/usr/bin/env bash
# The action's last step: builds quadlife unless a release or the cache has brought it, then
# writes each line of INPUT_OUTPUTS. Inputs come in variables, and are never evaluated.
set -euo pipefail
# shellcheck source=action/common.sh
source "$(dirname "$0")/common.sh"

root=$RUNNER_TEMP/quadlife
if [[ ! -x $root/bin/quadlife ]]; then
  if ! command -v cargo >/dev/null; then
    annotate error "This runner has no Rust to build quadlife with. Use a released version of the action, or install Rust first."
    exit 1
  fi
  env -u GITHUB_TOKEN cargo install --locked --root "$root" --path "$project"
fi
export QUADLIFE_GITHUB_URL=${QUADLIFE_GITHUB_URL:-${GITHUB_SERVER_URL:-}}

# Passes on what quadlife says about one file, with its warnings and errors as annotations.
report() {
  local message
  while IFS= read -r message; do
    case $message in
      'warning: '*) annotate warning "$1: ${message#*: }" ;;
      'error: '* | 'quadlife: '*) annotate error "$1: ${message#*: }" ;;
      *) printf '%s\n' "$message" ;;
    esac
  done
}

written=0
while read -r line; do
  [[ -n $line ]] || continue
  file=${line%%\?*}
  "$root/bin/quadlife" render --output="$file" --query="${line#"$file"}" -- "$INPUT_USER" 2>&1 | report "$file"
  written=$((written + 1))
done <<<"${INPUT_OUTPUTS//$'\r'/}"

if ((written == 0)); then
  annotate error "The outputs input names no file, such as quadlife.svg"
  exit 2
fi
