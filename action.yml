name: foldfuzz review
description: Say what a patch to LLVM breaks, how hard it was tested, and which tests it lacks. It posts nothing.
inputs:
  llvm:
    description: The folder with the patched opt and llc.
    required: true
  baseline:
    description: The folder with opt and llc without the patch, or the number of a release.
    required: true
  checkout:
    description: The checkout of llvm-project, with the patch applied.
    default: .
  since:
    description: The revision that the baseline was built from. The default suits the merge commit of a pull request.
    default: HEAD^1
  cpu-minutes:
    description: How much CPU to use.
    default: "8"
  out:
    description: The folder for review.md, review.sarif, review.json and missing-tests.ll.
    default: foldfuzz-review
  allow-undecided:
    description: With true, the step passes if no fault was seen but some of the patch was not tested.
    default: "false"
outputs:
  exit-code:
    description: That of fuzz review.
    value: ${{ steps.review.outputs.exit-code }}
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.11"
        update-environment: false
    - name: Install foldfuzz
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # With -I, Python imports nothing from the working folder, which holds the patch's files.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/foldfuzz"
        "$RUNNER_TEMP/foldfuzz/bin/pip" install --quiet --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
    - id: review
      name: Review the patch
      shell: bash
      # Inputs reach the script as variables, so that none is read as a command.
      env:
        LLVM: ${{ inputs.llvm }}
        BASELINE: ${{ inputs.baseline }}
        CHECKOUT: ${{ inputs.checkout }}
        SINCE: ${{ inputs.since }}
        CPU_MINUTES: ${{ inputs.cpu-minutes }}
        OUT: ${{ inputs.out }}
        ALLOW_UNDECIDED: ${{ inputs.allow-undecided }}
      run: |
        mkdir -p -- "$OUT"
        rm -f -- "$OUT/review.md"
        # The log quotes the patch, and the runner must not take any of that for a workflow command.
        token=$(cat /proc/sys/kernel/random/uuid)
        echo "::stop-commands::$token"
        status=0
        "$RUNNER_TEMP/foldfuzz/bin/fuzz" review --llvm="$LLVM" --baseline="$BASELINE" --checkout="$CHECKOUT" \
          --since="$SINCE" --cpu-minutes="$CPU_MINUTES" --markdown="$OUT/review.md" --sarif="$OUT/review.sarif" \
          --tests-out="$OUT/missing-tests.ll" --json 2>&1 >"$OUT/review.json" || status=$?
        if [ -f "$OUT/review.md" ]; then tee -a "$GITHUB_STEP_SUMMARY" <"$OUT/review.md"; fi
        echo "::$token::"
        echo "exit-code=$status" >>"$GITHUB_OUTPUT"
        if [ "$status" = 3 ] && [ "$ALLOW_UNDECIDED" = true ]; then status=0; fi
        exit "$status"
