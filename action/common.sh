# shellcheck shell=bash
# What the action's steps share with each other and with the release's scripts.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# macOS has only shasum. Git for Windows has only sha256sum.
sha256=(sha256sum -b)
command -v sha256sum >/dev/null || sha256=(shasum -a 256 -b)

# The checksum of standard input.
checksum() {
  "${sha256[@]}" | cut -d ' ' -f 1
}

# The tag of this source's version, such as v1.2.3.
release_tag() {
  sed -n 's/^version = "\(.*\)".*/v\1/p' "$project/Cargo.toml" | head -n 1
}

# Names the source that the binary is built from. A workflow's hashFiles() cannot see an action's files.
fingerprint() (
  cd "$project" || exit
  find Cargo.toml Cargo.lock src templates assets -type f -print0 |
    LC_ALL=C sort -z | xargs -0 "${sha256[@]}" | checksum
)

# This machine's file in a release, such as quadlife-linux-amd64.tar.gz.
archive_name() {
  local system processor
  case $(uname -s) in
    Darwin) system=macos ;;
    MINGW* | MSYS*) system=windows ;;
    *) system=$(uname -s | tr '[:upper:]' '[:lower:]') ;;
  esac
  case $(uname -m) in
    x86_64) processor=amd64 ;;
    aarch64) processor=arm64 ;;
    *) processor=$(uname -m) ;;
  esac
  echo "quadlife-$system-$processor.tar.gz"
}

# pack BINARY writes this machine's archive into dist/.
pack() {
  local built
  built=$(cd "$(dirname "$1")" && pwd)
  mkdir -p dist
  tar -czf "dist/$(archive_name)" -C "$project" LICENSE -C "$project/action" publish.sh -C "$built" "${1##*/}"
}

# annotate KIND MESSAGE shows a notice, a warning or an error on the run's summary page.
annotate() {
  local message=${2//%/%25}
  message=${message//$'\r'/%0D}
  echo "::$1 title=quadlife::${message//$'\n'/%0A}"
}

# fail MESSAGE [STATUS] ends the step. As for quadlife itself, status 2 is a wrong call.
fail() {
  annotate error "$1"
  exit "${2:-1}"
}

# report [PREFIX] passes on a command's messages, with its warnings and errors as annotations.
report() {
  local message
  while IFS= read -r message; do
    case $message in
      'warning: '*) annotate warning "${1:-}${message#*: }" ;;
      'error: '* | 'quadlife: '*) annotate error "${1:-}${message#*: }" ;;
      *) printf '%s\n' "$message" ;;
    esac
  done
}

# entries TEXT prints each line of an input, without comments, blank lines or spaces at its ends.
# A # starts a comment at the start of a line or after a space. It does not in a colour or a number,
# as in "palette=#eee, #ccc" and "title=Team #1".
entries() {
  LC_ALL=C sed -E \
    -e 's/^[[:space:]]+//' \
    -e 's/^#.*//' \
    -e 's/([^,=[:space:]])[[:space:]]+#([^0-9].*)?$/\1/' \
    -e 's/[[:space:]]+$//' \
    -e '/^$/d' <<<"${1//$'\r'/$'\n'}"
}
