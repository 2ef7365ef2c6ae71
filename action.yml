name: quadlife
description: Play a contribution graph as the Game of Life, and write it as a GIF, SVG or PNG
branding:
  icon: grid
  color: green

inputs:
  user:
    description: A GitHub login, gitlab/LOGIN, codeberg/LOGIN or a profile's URL
    default: ${{ github.repository_owner }}
  outputs:
    description: The files to write, one a line, each with an optional query, as in life.gif?theme=nord&dark
    default: quadlife.svg
  token:
    description: Lets GraphQL step in when GitHub's page fails. A personal token can reveal private counts.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: release
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/download.sh"'
      env:
        # In a composite action, this is empty anywhere but in env.
        ACTION_REPOSITORY: ${{ github.action_repository }}
    - if: steps.release.outputs.cache-key
      uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/quadlife
        key: ${{ steps.release.outputs.cache-key }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/action/render.sh"'
      env:
        INPUT_USER: ${{ inputs.user }}
        INPUT_OUTPUTS: ${{ inputs.outputs }}
        GITHUB_TOKEN: ${{ inputs.token }}
