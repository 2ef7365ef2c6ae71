#!/usr/bin/env bash
# The action's first step: installs the release that was built from this very source.
# If there is none, it says so, and outputs the key under which a build is cached.
set -euo pipefail
# shellcheck source=action/common.sh
source "$(dirname "$0")/common.sh"

tag=$(release_tag)
fingerprint=$(fingerprint)
archive=$(archive_name)
release=${QUADLIFE_RELEASES_URL:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases}/download/$tag
cd "$(mktemp -d "$RUNNER_TEMP/quadlife-download.XXXXXX")"

# Downloads one file of the release, or returns 1 if it has no such file.
download() {
  local status
  status=$(curl --silent --show-error --location --retry 3 --connect-timeout 10 --max-time 120 \
    --output "$1" --write-out '%{http_code}' "$release/$1") || fail "Cannot download $release/$1"
  [[ $status == 200 || $status == 404 ]] || fail "Cannot download $release/$1: status $status"
  [[ $status == 200 ]]
}

# A build needs the C library that it was linked with, so it is cached for one OS release.
system_release() {
  cat /etc/os-release 2>/dev/null || uname -sr
}

build_instead() {
  annotate notice "$1, so quadlife is built from source. That needs Rust, and some minutes until it is cached."
  local system
  system=$({ uname -sm && system_release; } | checksum)
  echo "cache-key=quadlife-$system-$fingerprint" >>"$GITHUB_OUTPUT"
  exit 0
}

[[ -n ${QUADLIFE_RELEASES_URL:-}$ACTION_REPOSITORY ]] || build_instead "A local action has no releases"
download FINGERPRINT || build_instead "There is no release $tag"
[[ $(<FINGERPRINT) == "$fingerprint" ]] || build_instead "This ref's source differs from release $tag"
download "$archive" || build_instead "Release $tag has no $archive"
download SHA256SUMS || fail "Release $tag has no SHA256SUMS"

expected=$(awk -v name="$archive" '$2 == name || $2 == "*" name { print $1 }' SHA256SUMS)
actual=$(checksum <"$archive")
[[ $actual == "$expected" ]] ||
  fail "$archive has the checksum $actual, but release $tag lists ${expected:-none}"

# From standard input, since tar takes a Windows drive letter for a host.
mkdir -p "$RUNNER_TEMP/quadlife/bin"
(cd "$RUNNER_TEMP/quadlife/bin" && tar -xzf -) <"$archive"
echo "Installed $archive of release $tag"
