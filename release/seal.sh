#!/usr/bin/env bash
# seal.sh TAG adds to the archives in dist/ what the action checks: the fingerprint of their
# source, and their checksums.
set -euo pipefail
# shellcheck source=action/common.sh
source "$(dirname "$0")/../action/common.sh"

if [[ $1 != "$(release_tag)" ]]; then
  echo "The tag is $1, but the version in Cargo.toml makes it $(release_tag)" >&2
  exit 1
fi
fingerprint >dist/FINGERPRINT
cd dist
"${sha256[@]}" quadlife-*.tar.gz >SHA256SUMS
