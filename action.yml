name: taintlint
description: Check Kubernetes taints and tolerations, and annotate the pull request.

inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  with:
    description: Other checkouts, or folders of generated files, to read too, one on each line.
    default: ""
  format:
    description: The output format, such as github or sarif.
    default: github
  output:
    description: A file to write the results to, instead of the log.
    default: ""
  fail-on:
    description: The lowest severity that fails the step (error, warning, info or never).
    default: warning
  base:
    description: A git revision. With it, `taintlint diff --base` runs in place of `check`, and writes the job summary.
    default: ""
  wheel:
    description: The path of a wheel of taintlint. Without it, the one on PATH is used, or else it is compiled.
    default: ""
  args:
    description: More flags for the command, separated by spaces or line breaks.
    default: ""

runs:
  using: composite
  steps:
    # Inputs reach the script through the environment, so that the shell never evaluates them.
    - name: Run taintlint
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        WITH: ${{ inputs.with }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASE: ${{ inputs.base }}
        WHEEL: ${{ inputs.wheel }}
        ARGS: ${{ inputs.args }}
      run: |
        set -f
        export TAINTLINT_WHEEL=${WHEEL:-${TAINTLINT_WHEEL:-}} TAINTLINT_STORE=$RUNNER_TEMP/taintlint
        taintlint=("$GITHUB_ACTION_PATH/tools/run-taintlint")
        if [[ ${BASE:-} ]]; then taintlint+=(diff "--base=$BASE"); else taintlint+=(check); fi
        rest=($ARGS)
        while IFS= read -r path; do
          if [[ $path ]]; then rest+=("--with=$path"); fi
        done <<<"${WITH:-}"
        rest+=(--)
        while IFS= read -r path; do
          if [[ $path ]]; then rest+=("$path"); fi
        done <<<"$PATHS"
        if [[ ${BASE:-} ]]; then
          # The second run reports a failure, and sets the status.
          "${taintlint[@]}" --format=markdown "${rest[@]}" >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
        fi
        "${taintlint[@]}" --format="$FORMAT" --fail-on="$FAIL_ON" ${OUTPUT:+"--output=$OUTPUT"} "${rest[@]}"
