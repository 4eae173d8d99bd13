# Save this as .github/workflows/foldfuzz.yml in a fork of llvm-project.
name: foldfuzz

# This builds and runs a stranger's code. So never start it by `pull_request_target`, give it no secret, and use no
# runner that outlives its job.
on:
  pull_request:
    paths: [llvm/lib/Analysis/**, llvm/lib/CodeGen/**, llvm/lib/Target/**, llvm/lib/Transforms/**]
  # A pull request can read the caches of its base branch and cannot write them, so this run keeps them warm.
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: foldfuzz-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  review:
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    env:
      CCACHE_MAXSIZE: 4G
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ccache
            ~/.cache/foldfuzz
          key: foldfuzz-${{ github.sha }}
          restore-keys: foldfuzz-
      - name: Install the tools
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq ccache lld ninja-build qemu-user
      - name: Build the baseline
        # -g1 gives the line tables by which a review says which changed lines never ran.
        run: |
          git checkout --quiet HEAD^1
          cmake -S llvm -B "$RUNNER_TEMP/build" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS=-g1 \
            -DLLVM_ENABLE_ASSERTIONS=ON -DLLVM_CCACHE_BUILD=ON -DLLVM_USE_LINKER=lld \
            -DLLVM_TARGETS_TO_BUILD='AArch64;ARM;PowerPC;RISCV;SystemZ;WebAssembly;X86'
          ninja -C "$RUNNER_TEMP/build" opt llc
          mkdir "$RUNNER_TEMP/baseline"
          cp "$RUNNER_TEMP"/build/bin/{opt,llc} "$RUNNER_TEMP/baseline"
      - name: Build the patch
        run: |
          git checkout --quiet "$GITHUB_SHA"
          ninja -C "$RUNNER_TEMP/build" opt llc llvm-symbolizer
      - name: Review
        if: github.event_name == 'pull_request'
        # Name your copy of foldfuzz here, at a commit that you trust.
        uses: OWNER/foldfuzz@COMMIT
        with:
          llvm: ${{ runner.temp }}/build/bin
          baseline: ${{ runner.temp }}/baseline
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        with:
          name: foldfuzz-review
          path: foldfuzz-review
