#!/usr/bin/env bash
# publish.sh FOLDER URL BRANCH makes the files in FOLDER the only commit of a repository's branch,
# and prints that commit's id. It replaces only a commit that it made itself.
# It signs in with PUBLISH_TOKEN, as PUBLISH_USER if the forge wants a particular name.
#
# Each release's archive holds this script for GitLab's and Forgejo's jobs, so it needs no other file.
set -euo pipefail

refuse() {
  echo "error: ${1//$'\n'/ }" >&2
  exit "${2:-1}"
}

(($# == 3)) || refuse "Usage: publish.sh FOLDER URL BRANCH" 2
folder=$1 url=$2 branch=$3
ref=refs/heads/$branch

[[ -d $folder ]] || refuse "There is no folder $folder to publish" 2
if [[ $branch == HEAD || $branch == refs/* || $branch == -* ]] || ! git check-ref-format "$ref"; then
  refuse "\"$branch\" cannot name a branch. Use a plain name, such as \"branch: quadlife\"." 2
fi

other_branch=quadlife
[[ $branch != quadlife ]] || other_branch=quadlife-pictures
choose_another="Choose a new branch, as in \"branch: $other_branch\"."
if [[ -n ${GITLAB_CI:-} ]]; then
  allow_pushing='Under Settings > CI/CD > Job token permissions, turn on "Allow Git push requests to the repository".'
else
  allow_pushing='Above "jobs:" in the workflow, add the line "permissions: { contents: write }".'
fi

# A repository of its own, so that a checkout is neither needed nor touched.
GIT_DIR=$(mktemp -d)
trap 'rm -rf "$GIT_DIR"' EXIT
export GIT_DIR GIT_TERMINAL_PROMPT=0 LC_ALL=C
git init --quiet --bare --template=

# Runs a git command that talks to the forge, and keeps its messages for `explain_failure`.
# The token goes from the environment to git through a pipe, so it is in no file and no command line.
# The empty helper turns off those of the machine, which might store it.
remote_git() {
  # shellcheck disable=SC2016
  local helper='!f() { printf "username=%s\npassword=%s\n" "${PUBLISH_USER:-x-access-token}" "$PUBLISH_TOKEN"; }; f'
  git -c credential.helper= -c "credential.$url.helper=$helper" "$@" 2>"$GIT_DIR/messages"
}

explain_failure() {
  local messages
  messages=$(<"$GIT_DIR/messages")
  echo "git: ${messages//$'\n'/$'\n'git: }" >&2
  case $messages in
    *[Pp]'rotected branch'* | *' is protected'* | *'rule violations'*)
      refuse "The branch $branch is protected, and each run must replace its commit. $choose_another Or exempt this one from the rule."
      ;;
    *'returned error: 403'* | *'Authentication failed'* | *"repository '"*"' not found"*)
      refuse "The job's token may not push to $url. $allow_pushing"
      ;;
    *) refuse "Cannot publish to the branch $branch: $messages" ;;
  esac
}

# The last line of our commits' messages. It names the files' tree, so an amended commit does not pass as ours.
mark() {
  echo "Quadlife-Tree: $1"
}

# It reads the commit itself, because after a shallow fetch `git log` shows no parents for any commit.
is_ours() {
  local commit
  commit=$(git cat-file commit "$1")
  [[ $commit != *$'\nparent '* && $commit == *$'\n'"$(mark "$(git rev-parse "$1^{tree}")")" ]]
}

# Prints the branch's commit, or nothing if there is no such branch. It refuses a branch that is not ours.
commit_to_replace() {
  local refs commit
  refs=$(remote_git ls-remote --symref -- "$url" HEAD "$ref") || explain_failure
  if [[ $refs == *"ref: $ref"$'\t'HEAD* ]]; then
    refuse "$branch is the default branch, and publishing would erase its history. $choose_another"
  fi
  [[ $refs$'\n' == *$'\t'"$ref"$'\n'* ]] || return 0

  remote_git fetch --quiet --depth=1 --no-tags -- "$url" "$ref" || explain_failure
  commit=$(git rev-parse FETCH_HEAD) || exit
  is_ours "$commit" ||
    refuse "The branch $branch holds work that quadlife did not put there, and publishing would erase it. $choose_another"
  echo "$commit"
}

# The files go in byte for byte, whatever the machine's git would ignore or convert.
git -C "$folder" --work-tree=. -c core.autocrlf=false -c core.attributesFile=/dev/null add --force --all
[[ -n $(git ls-files) ]] || refuse "There is no file in $folder to publish" 2
tree=$(git write-tree)
new=$(git -c user.name=quadlife -c user.email=quadlife@noreply.invalid commit-tree "$tree" \
  -m "Play today's graph" -m "Each run of quadlife replaces this commit." -m "$(mark "$tree")")

# The lease fails the push if the branch has moved since it was checked, as when two runs overlap.
for _ in 1 2 3; do
  old=$(commit_to_replace)
  if [[ -n $old && $(git rev-parse "$old^{tree}") == "$tree" ]]; then
    echo "The branch $branch already holds these files" >&2
    echo "$old"
    exit
  fi
  if remote_git push --quiet --no-verify --force-with-lease="$ref:$old" -- "$url" "$new:$ref"; then
    echo "Published to the branch $branch" >&2
    echo "$new"
    exit
  fi
done
explain_failure
