#!/usr/bin/env bash
# Builds this machine's binary for a release, and packs it into dist/.
set -euo pipefail
# shellcheck source=action/common.sh
source "$(dirname "$0")/../action/common.sh"
cd "$project"

archive=$(archive_name)
binary=quadlife
flags=()
case $archive in
  *-linux-*) flags=(-C target-feature=+crt-static -C "link-arg=$project/release/static-dns.c") ;;
  *-windows-*) binary=quadlife.exe ;;
esac
cargo rustc --release --locked --bin quadlife -- -C strip=symbols ${flags[@]+"${flags[@]}"}

pack "${CARGO_TARGET_DIR:-target}/release/$binary"
echo "Wrote dist/$archive"
