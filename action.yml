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
    - id: source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/fingerprint.sh" >> "$GITHUB_OUTPUT"'
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/quadlife
        key: quadlife-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.fingerprint }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/action/render.sh"'
      env:
        INPUT_USER: ${{ inputs.user }}
        INPUT_OUTPUTS: ${{ inputs.outputs }}
        GITHUB_TOKEN: ${{ inputs.token }}
