"""How many C kernels get a verdict from `fuzz check`, given clang's IR for each platform and no flags."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.common import command
from oracles.compiler.clang import clang_of
from oracles.llvm.releases import toolchain

KERNELS = Path(__file__).parent / "data" / "kernels.c"
PLATFORMS = (
    *("wasm32-unknown-unknown", "wasm32-unknown-emscripten"),
    *("aarch64-linux-gnu", "aarch64-linux-android21", "armv7a-linux-gnueabihf", "armv7a-linux-androideabi21"),
    *("riscv64-linux-gnu", "riscv64-linux-android35", "x86_64-linux-gnu", "x86_64-linux-android21"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platforms", nargs="*", default=PLATFORMS)
    parser.add_argument("--llvm", default="22")
    parser.add_argument("--level", default="2")
    parser.add_argument("--target", action="append", default=[])
    options = parser.parse_args()
    clang = clang_of(toolchain(options.llvm))
    if clang is None:
        sys.exit(f"there is no clang for LLVM {options.llvm}")
    for platform in options.platforms:
        with tempfile.TemporaryDirectory() as folder:
            ir = Path(folder, "kernels.ll")
            words = [f"--target={platform}", f"-O{options.level}", "-S", "-emit-llvm", "-o", str(ir), str(KERNELS)]
            subprocess.run([clang.path, *words], check=True)
            targets = (f"--target={each}" for each in options.target)
            results = json.loads(command("fuzz", "check", ir, "--llvm", options.llvm, "--json", *targets))
        for each in results:
            if each["verdict"] not in ("correct", "tested"):
                print(f"  {each['function']} on {each['target']}: {each['verdict']} ({each['detail'][:200]})")
        for target in dict.fromkeys(each["target"] for each in results):
            kinds = Counter(each["verdict"] for each in results if each["target"] == target)
            judged = kinds.total() - kinds["unknown"] - kinds["unsupported"]
            print(f"{platform} on {target}: {judged} of {kinds.total()} are judged", flush=True)


if __name__ == "__main__":
    main()
