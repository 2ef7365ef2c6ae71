#!/usr/bin/env bash
# Names the source that the binary is built from, for the cache's key.
# A workflow's hashFiles() cannot see an action's own files.
set -euo pipefail
cd "$(dirname "$0")/.."
fingerprint=$(find Cargo.* src templates assets -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
echo "fingerprint=$fingerprint"
