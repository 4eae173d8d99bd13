"""The ELF file that holds a tool's code, and the functions in its symbol table."""

import ctypes
import hashlib
import mmap
import re
import shutil
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oracles.llvm import process

Addresses = NDArray[np.uint32]
NO_BLOCKS: Addresses = np.empty(0, np.uint32)

_SYMBOL = np.dtype(
    [("name", "<u4"), ("info", "u1"), ("other", "u1"), ("section", "<u2"), ("value", "<u8"), ("size", "<u8")]
)
_STT_FUNC, _STT_FILE, _STB_LOCAL, _PF_X = 2, 4, 0, 1
_PAGE = 4096
# The dynamic loader prints these lines under LD_DEBUG, for the processes that a wrapper script starts too.
_LOADED = re.compile(r"(?:calling init: (?=.*/libLLVM[-.][^/\n]*$)|initialize program: )(.+)$", re.MULTILINE)
_LLVM_SYMBOL = "_ZN4llvm11LLVMContextC"


class NoCoverage(Exception):
    """This build or this host cannot be traced. The message says why."""


class Image:
    """Functions are numbered in the order of their addresses. Parts that the compiler split off have their own."""

    def __init__(self, path: Path) -> None:
        from elftools.elf.elffile import ELFFile

        self.path, self.status = path, path.stat()
        with path.open("rb") as file:
            self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            elf: Any = ELFFile(file)
            # Asking by name would first parse the hash tables, which takes half a second. They are near the start.
            sections = map(elf.get_section, reversed(range(elf.num_sections())))
            table = next((each for each in sections if each.name == ".symtab"), None)
            if table is None:
                raise NoCoverage(f"{path} is stripped")
            code = max(
                (each for each in elf.iter_segments("PT_LOAD") if each["p_flags"] & _PF_X),
                key=lambda each: int(each["p_filesz"]),
            )
            strings = table.stringtable
            self.has_line_tables = b".debug_line\0" in elf.get_section(elf.get_shstrndx()).data()
        self._names = range(strings["sh_offset"], strings["sh_offset"] + strings["sh_size"])
        self._file_offset = code["p_offset"] - code["p_vaddr"]
        self.code_start = code["p_vaddr"] // _PAGE * _PAGE
        self.code_size = code["p_vaddr"] + code["p_filesz"] - self.code_start
        symbols = np.frombuffer(self.data, _SYMBOL, table["sh_size"] // _SYMBOL.itemsize, table["sh_offset"])
        self._read_functions(symbols)

    def _read_functions(self, symbols: NDArray[Any]) -> None:
        is_file = symbols["info"] & 15 == _STT_FILE
        # A local symbol follows the FILE symbol of its source. Number 0 stands for an unknown one.
        file_names = ["", *(self._string(offset) for offset in symbols["name"][is_file].tolist())]
        self.file_names = list(dict.fromkeys(Path(name).name for name in file_names))
        numbers = {name: number for number, name in enumerate(self.file_names)}
        files = np.array([numbers[Path(name).name] for name in file_names])[np.cumsum(is_file)]
        files[symbols["info"] >> 4 != _STB_LOCAL] = 0
        defined = (symbols["info"] & 15 == _STT_FUNC) & (symbols["size"] > 0) & (symbols["section"] != 0)
        self._symbols, files = symbols[defined], files[defined]
        # Locals come first in the table, so of several names for one address this keeps one that has a file.
        starts, first = np.unique(self._symbols["value"], return_index=True)
        self.starts: Addresses = starts.astype(np.uint32)
        self.sizes = self._symbols["size"][first]
        self._name_offsets = self._symbols["name"][first]
        self.files = self._with_neighbours_files(files[first])

    def _with_neighbours_files(self, files: NDArray[Any]) -> NDArray[Any]:
        """The linker keeps a source's code together, so a global function is from the file of the locals around it."""
        known = np.flatnonzero(files)
        if not len(known):
            raise NoCoverage(f"{self.path} has no local symbols")
        place = np.searchsorted(known, np.arange(len(files)), side="right")
        before = files[known[np.maximum(place - 1, 0)]]
        after = files[known[np.minimum(place, len(known) - 1)]]
        result: NDArray[Any] = before.copy()
        # Between two files, the second begins with the first function that is named after it.
        for function in np.flatnonzero((files == 0) & (before != after)).tolist():
            stem = self.file_names[after[function]].partition(".")[0]
            if result[function - 1] == after[function] or stem in self.symbol(function):
                result[function] = after[function]
        return result

    def _string(self, offset: int) -> str:
        start = self._names.start + offset
        return self.data[start : self.data.find(b"\0", start)].decode(errors="replace")

    @cached_property
    def digest(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:24]

    def symbol(self, function: int) -> str:
        return self._string(int(self._name_offsets[function]))

    def name(self, function: int) -> str:
        """The demangled name, which is the same for a function's clones and its cold part."""
        return demangled(self.base_symbol(function))

    def base_symbol(self, function: int) -> str:
        return self.symbol(function).partition(".")[0]

    def clones_of(self, base_symbol: str) -> list[int]:
        """The function with this symbol, its clones and its cold part."""
        offsets, at = [], self._names.start
        while base_symbol and (at := self.data.find(base_symbol.encode(), at + 1, self._names.stop)) >= 0:
            offsets.append(at - self._names.start)
        # Several symbols may name one address, and a longer one may begin like this one.
        own = [offset for offset in offsets if self._string(offset).partition(".")[0] == base_symbol]
        addresses = self._symbols["value"][np.isin(self._symbols["name"], own)].astype(np.uint32)
        return sorted(set(self.functions_at(addresses).tolist()))

    def file(self, function: int) -> str:
        return self.file_names[int(self.files[function])]

    def functions_in(self, file: str) -> list[int]:
        if file not in self.file_names:
            return []
        return [int(each) for each in np.flatnonzero(self.files == self.file_names.index(file))]

    def functions_named(self, identifier: str) -> list[int]:
        """The functions whose mangled name holds this identifier. It is much quicker than demangling them all."""
        mangled = f"{len(identifier)}{identifier}"
        return [function for function in range(len(self.starts)) if mangled in self._all_symbols[function]]

    @cached_property
    def _all_symbols(self) -> list[str]:
        return [self._string(offset) for offset in self._name_offsets.tolist()]

    def functions_at(self, addresses: Addresses) -> NDArray[np.intp]:
        return np.searchsorted(self.starts, addresses, side="right") - 1

    def offset_of(self, address: int) -> int:
        """Where in the file the code at this address lies."""
        return int(address + self._file_offset)

    def code(self, function: int) -> bytes:
        start = self.offset_of(int(self.starts[function]))
        return self.data[start : start + int(self.sizes[function])]

    def addresses_of(self, prefix: str) -> Iterator[int]:
        """The entries of the functions whose mangled name begins with `prefix`."""
        at = self._names.start
        while (at := self.data.find(prefix.encode(), at + 1, self._names.stop)) >= 0:
            offset = at - self._names.start
            if "." not in self._string(offset):
                yield from self._symbols["value"][self._symbols["name"] == offset].tolist()


@cache
def _runtime() -> ctypes.CDLL:
    library = ctypes.CDLL("libstdc++.so.6")
    library.__cxa_demangle.restype = ctypes.c_void_p
    return library


@lru_cache(maxsize=4096)
def demangled(symbol: str) -> str:
    text = ctypes.c_void_p(_runtime().__cxa_demangle(symbol.encode(), None, None, None))
    if not text:
        return symbol
    name = ctypes.string_at(text).decode(errors="replace")
    _runtime().free(text)
    return name


@cache
def image_of(tool: str) -> Image:
    """The tool's libLLVM or, in a static build, the tool itself. Raises `NoCoverage`."""
    log = process.run([tool, "--version"], environment={"LD_DEBUG": "libs"}).log
    loaded = [shutil.which(name) or name for name in reversed(_LOADED.findall(log))]
    libraries = [name for name in loaded if Path(name).name.startswith("libLLVM")]
    if not loaded:
        raise NoCoverage(f"{tool} does not use glibc's dynamic loader")
    image = _image_at(Path((libraries or loaded)[0]).resolve())
    if not any(image.addresses_of(_LLVM_SYMBOL)):
        raise NoCoverage(f"{tool} has LLVM's code neither in itself nor in one libLLVM")
    return image


@cache
def _image_at(path: Path) -> Image:
    return Image(path)
