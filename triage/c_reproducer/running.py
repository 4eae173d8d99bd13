"""Compile a C program with clang, and run it on a back end's machine."""

from functools import lru_cache
from typing import NamedTuple

from oracles.compiler.clang import Clang
from oracles.harness.program import CannotBuild, program_of
from oracles.llvm import process
from oracles.machines.base import ILLEGAL_INSTRUCTION, Job, Trap
from oracles.setup import Setup
from oracles.targets.flags import Flags

# A program of this size compiles in a twentieth of a second.
SECONDS_TO_COMPILE = 3
RECORD_BYTES = 4096
LIBRARY_FLAGS = ("-O1", "-fno-builtin", "-fno-vectorize", "-fno-slp-vectorize")

LIBRARY = r"""// What case.c needs of a C library. The record gets the status of main, and then what main prints.
static char *next, *end;
static void put(char c) { if (next < end) *next++ = c; }

int printf(const char *format, ...) {
  __builtin_va_list values;
  __builtin_va_start(values, format);
  for (; *format; format++) {
    if (*format != '%') {
      put(*format);
    } else if (*++format == 'd') {
      unsigned number = __builtin_va_arg(values, unsigned);
      if (number >= 100) put('0' + number / 100);
      if (number >= 10) put('0' + number / 10 % 10);
      put('0' + number % 10);
    } else {
      unsigned long long number = __builtin_va_arg(values, unsigned long long);
      int begun = *format == '0';
      for (int digit = 0; digit < 16; digit++, number <<= 4) {
        begun |= number >> 60 || digit == 15;
        if (begun) put("0123456789abcdef"[number >> 60]);
      }
      while (*format != 'x') format++;
    }
  }
  __builtin_va_end(values);
  return 0;
}

__attribute__((weak)) void *memcpy(void *to, const void *from, __SIZE_TYPE__ size) {
  while (size--) ((char *)to)[size] = ((const char *)from)[size];
  return to;
}

int main(void);
static void call(void *function, char *record) {
  next = record + 1, end = record + RECORD_BYTES;
  record[0] = main();
}
void *const cases[] = {(void *)call, 0};
""".replace("RECORD_BYTES", str(RECORD_BYTES))


class Ending(NamedTuple):
    """What `main` returned and printed. A program that traps has no status."""

    status: int | None
    printed: str


class Build(NamedTuple):
    """A clang with its flags, and the setup whose machine runs what it makes."""

    clang: Clang
    flags: Flags
    setup: Setup

    @property
    def job(self) -> Job:
        return Job(0, RECORD_BYTES, bytes(RECORD_BYTES), self.setup.back_end.big_endian)

    def compile(self, source: str, *further: str) -> process.Finished:
        command = [self.clang.path, *self.flags, "-w", "-fno-crash-diagnostics", "-c", *further, "-xc", "-", "-o", "-"]
        return process.run(command, source.encode(), SECONDS_TO_COMPILE)

    def run(self, code: bytes) -> Ending:
        """Raises `CannotBuild` if the object does not link, and `InvalidProgram` if the machine refuses it."""
        if obstacle := self.setup.back_end.obstacle_in(code):
            raise CannotBuild(obstacle)
        with program_of(self.setup, [code, _library(self)]) as program:
            (after,) = program.runner(second_opinion=True)([self.job])
        if after == ILLEGAL_INSTRUCTION:
            raise CannotBuild("the machine cannot decode an instruction")
        if isinstance(after, Trap):
            return Ending(None, after.name)
        return Ending(after[0], after[1:].rstrip(b"\0").decode(errors="replace"))


@lru_cache(maxsize=64)
def _library(build: Build) -> bytes:
    library = build.compile(LIBRARY, *LIBRARY_FLAGS)
    if not library.ok:
        raise CannotBuild(library.complaint)
    return library.output
