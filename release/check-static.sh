#!/usr/bin/env bash
# Checks, as root, that the Linux binary in dist/ renders and serves with no other file around it.
set -euo pipefail
# shellcheck source=action/common.sh
source "$(dirname "$0")/../action/common.sh"

root=$(mktemp -d)
trap 'rm -r "$root"' EXIT
tar -xzf "$project/dist/$(archive_name)" -C "$root" quadlife

chroot "$root" /quadlife render -/demo --style lively -o /demo.svg

exec 3< <(exec chroot "$root" /quadlife serve --bind 127.0.0.1 --port 0)
server=$!
trap 'kill "$server"; rm -r "$root"' EXIT
read -r -t 30 _ address <&3
curl --silent --show-error --fail --noproxy '*' "$address-/demo.svg?style=lively" | cmp - "$root/demo.svg"
echo "It renders and serves in an empty chroot"
