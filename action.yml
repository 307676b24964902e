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
    - name: Look for Go
      id: go
      shell: bash
      run: command -v go > /dev/null || echo "absent=true" >> "$GITHUB_OUTPUT"
    # setup-go changes the Go of the job's later steps, so it runs only where they have none.
    - if: ${{ steps.go.outputs.absent }}
      uses: actions/setup-go@v6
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

        # Any Go since 1.21 fetches the version that go.mod names. These settings end with this step.
        unset GOROOT GOOS GOARCH GOEXPERIMENT
        export GOTOOLCHAIN=auto GOWORK=off GOFLAGS=-modcacherw CGO_ENABLED=0
        export GOMODCACHE="$RUNNER_TEMP/wgslbench-go/modules" GOCACHE="$RUNNER_TEMP/wgslbench-go/build"
        go build -buildvcs=false -o "$RUNNER_TEMP/wgslbench-bin/" ./headless/cmd/wgslbench
        # The first use builds the WebAssembly modules, after which no Go is needed. What is wrong with a browser shows in the check.
        "$RUNNER_TEMP/wgslbench-bin/wgslbench" doctor --browser "$BROWSER_NAME" || true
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
