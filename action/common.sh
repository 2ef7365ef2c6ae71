# shellcheck shell=bash
# What the action and the release must agree on. Both source this file.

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

# annotate KIND MESSAGE shows a notice, a warning or an error on the run's summary page.
annotate() {
  local message=${2//%/%25}
  message=${message//$'\r'/%0D}
  echo "::$1 title=quadlife::${message//$'\n'/%0A}"
}
