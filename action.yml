name: taintlint
description: Check Kubernetes taints and tolerations, and annotate the pull request.

inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  format:
    description: The output format, such as github or sarif.
    default: github
  output:
    description: A file to write the results to, instead of the log.
    default: ""
  fail-on:
    description: The lowest severity that fails the step (error, warning, info or never).
    default: warning
  args:
    description: More flags for `taintlint check`, separated by spaces or line breaks.
    default: ""

runs:
  using: composite
  steps:
    - name: Build taintlint
      shell: bash
      run: cargo install --locked --quiet --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/taintlint"
    # Inputs reach the script through the environment, so that the shell never evaluates them.
    - name: Run taintlint
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        FAIL_ON: ${{ inputs.fail-on }}
        ARGS: ${{ inputs.args }}
      run: |
        set -f
        flags=(--format="$FORMAT" --fail-on="$FAIL_ON" ${OUTPUT:+"--output=$OUTPUT"} $ARGS --)
        while IFS= read -r path; do
          if [[ $path ]]; then flags+=("$path"); fi
        done <<<"$PATHS"
        "$RUNNER_TEMP/taintlint/bin/taintlint" check "${flags[@]}"
