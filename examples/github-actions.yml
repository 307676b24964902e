# Copy this to .github/workflows/ in the repository that has your kernels, here in the folder my-op.
# Replace OWNER/wgslbench@main with the place and version of wgslbench that you use.
name: kernels

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  # Needs no GPU. Chrome's software adapter has subgroups, and Firefox's has shader-f16.
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        browser: [chrome, firefox]
    steps:
      - uses: actions/checkout@v5
      - id: wgslbench
        uses: OWNER/wgslbench@main
        with:
          kernels: my-op
          browser: ${{ matrix.browser }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.wgslbench.outputs.reports != '' }}
        with:
          name: reports-${{ matrix.browser }}
          path: ${{ steps.wgslbench.outputs.reports }}

  # Needs a runner with a GPU; set the repository variable GPU_RUNNER to its label.
  # A pull request's code runs on that machine, so those from forks are left out.
  speed:
    if: ${{ vars.GPU_RUNNER != '' && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ${{ vars.GPU_RUNNER }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          path: new
      - uses: actions/checkout@v5
        with:
          path: base
          ref: ${{ github.event.pull_request.base.sha }}
      - uses: OWNER/wgslbench@main
        with:
          command: none
      - name: Time both commits in alternation
        run: |
          rm -rf times && mkdir -p times/base times/new
          for round in 1 2; do
            # The base may lack the kernel, or have a wrong one that this pull request mends.
            wgslbench run --adapter hardware --kernels base/my-op base/my-op --json "times/base/$round.json" || true
            wgslbench run --adapter hardware --kernels new/my-op new/my-op --json "times/new/$round.json"
          done
      - name: Compare them
        run: |
          if [ -f times/base/1.json ]; then
            wgslbench compare times/base times/new --threshold 5% --markdown times/summary.md
          else
            wgslbench report times/new/1.json --markdown times/summary.md
          fi
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('times/summary.md') != '' }}
        run: cat times/summary.md >> "$GITHUB_STEP_SUMMARY"
