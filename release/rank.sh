#!/usr/bin/env bash
# rank.sh TAG says whether TAG is the highest version in the repository `origin`, and the highest
# of its major version. A second run for an old version must not move `latest` or the major tag back.
set -euo pipefail
tag=$1

# is_highest_of PATTERN
is_highest_of() {
  local highest
  highest=$(git ls-remote --tags --refs --sort=version:refname origin "$1" |
    grep -E 'refs/tags/v[0-9]+\.[0-9]+\.[0-9]+$' | tail -n 1) || exit
  if [[ $highest == *refs/tags/"$tag" ]]; then echo true; else echo false; fi
}

latest=$(is_highest_of 'v*')
leads_major=$(is_highest_of "${tag%%.*}.*")
echo "latest=$latest"
echo "leads-major=$leads_major"
