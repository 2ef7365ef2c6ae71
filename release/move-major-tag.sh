#!/usr/bin/env bash
# move-major-tag.sh TAG points the major tag, such as v1 for v1.2.3, at TAG's commit.
# It uses the API, because GitHub refuses a workflow's push of a tag if workflow files have changed.
set -euo pipefail
tag=$1
major=${tag%%.*}
commit=$(git rev-parse "$tag^{commit}")
api='repos/{owner}/{repo}/git'

move() {
  if gh api "$api/ref/tags/$major" --silent 2>/dev/null; then
    gh api --method PATCH "$api/refs/tags/$major" -f sha="$commit" -F force=true --silent
  else
    gh api "$api/refs" -f ref="refs/tags/$major" -f sha="$commit" --silent
  fi
}

if ! move; then
  echo "::error::The release is out, but $major did not move. In your clone, run: git push --force origin '$tag^{commit}:refs/tags/$major'"
  exit 1
fi
