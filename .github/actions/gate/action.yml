name: Performance gate
description: Builds a change and its base, measures them in alternation, and fails on a real slowdown.

inputs:
  build:
    description: The shell command that builds your project, run at the root of each side.
  cmd:
    description: The commands to measure, one a line.
  gbench:
    description: The path of your Google Benchmark program, in place of cmd.
  base:
    description: The revision to compare with. By default a pull request's merge base, the commit before a push, or else the parent commit.
  options:
    description: More options for bench gate, such as --threshold 10. Quotes keep words together.

runs:
  using: composite
  steps:
    # The inputs pass through the environment, so that none becomes a part of the script.
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/gate.sh"'
      env:
        GATE_BUILD: ${{ inputs.build }}
        GATE_CMD: ${{ inputs.cmd }}
        GATE_GBENCH: ${{ inputs.gbench }}
        GATE_BASE: ${{ inputs.base }}
        GATE_OPTIONS: ${{ inputs.options }}
