name: wgslbench
description: Check a repository's WebGPU kernels and ONNX models in a real browser, and write a job summary.

inputs:
  kernels:
    description: Kernel folders, one a line.
    default: ''
  cases:
    description: Case files, models, or folders of them, one a line. By default, the cases in the kernel folders.
    default: ''
  command:
    description: test checks every variant; run also times, which needs a GPU; none only puts wgslbench on PATH.
    default: test
  browser:
    description: chrome or firefox. Without a GPU, only Chrome has subgroups, and only Firefox has shader-f16.
    default: chrome
  args:
    description: More flags, separated by spaces. They replace the default.
    default: --fail-on-skip

outputs:
  reports:
    description: The folder that has result.json, junit.xml and report.html.
    value: ${{ steps.check.outputs.reports }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Install wgslbench and the browser
      shell: bash
      env:
        BROWSER_NAME: ${{ inputs.browser }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        scripts/install-browser "$BROWSER_NAME"
        GOWORK=off go build -buildvcs=false -o "$RUNNER_TEMP/wgslbench-bin/" ./headless/cmd/wgslbench
        echo "$RUNNER_TEMP/wgslbench-bin" >> "$GITHUB_PATH"
    - name: Check
      id: check
      if: ${{ inputs.command != 'none' }}
      shell: bash
      env:
        KERNELS: ${{ inputs.kernels }}
        CASES: ${{ inputs.cases || inputs.kernels }}
        COMMAND: ${{ inputs.command }}
        BROWSER_NAME: ${{ inputs.browser }}
        ARGS: ${{ inputs.args }}
      run: |
        reports="$RUNNER_TEMP/wgslbench-$RANDOM$RANDOM"
        mkdir "$reports"
        echo "reports=$reports" >> "$GITHUB_OUTPUT"

        set -f
        set -- "$COMMAND" --browser "$BROWSER_NAME" $ARGS
        while read -r dir; do [ -z "$dir" ] || set -- "$@" --kernels "$dir"; done <<< "$KERNELS"
        while read -r path; do [ -z "$path" ] || set -- "$@" "$path"; done <<< "$CASES"

        status=0
        wgslbench "$@" --json "$reports/result.json" --junit "$reports/junit.xml" \
          --html "$reports/report.html" --markdown "$reports/summary.md" || status=$?
        if [ -f "$reports/summary.md" ]; then
          cat "$reports/summary.md" >> "$GITHUB_STEP_SUMMARY"
        else
          echo "wgslbench ran no case, and exited with status $status. The step's log says why." >> "$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"
