"""32-bit Arm with NEON or MVE, as Arm or Thumb code and in either byte order, run under qemu."""

from dataclasses import replace
from itertools import product

from oracles.machines import cortex_m
from oracles.machines.objects import InstructionSet
from oracles.machines.qemu import Qemu
from oracles.targets.flags import DEFAULT_LEVEL, flag_sets
from oracles.targets.target import AssemblySyntax, BackEnd, LinuxStartUp, VariableArguments, in_turn
from reference.ir.target_intrinsics.row import Extension

_TRIPLE = "armv7a-linux-gnueabihf"
_LITTLE, _BIG = Qemu("qemu-arm", "max"), Qemu("qemu-armeb", "max")
# The A profile, from version 6.
_VERSIONS = ("", "v6", "v6k", "v6t2", "v7", "v7a", "v7l", "v7ve", "v8", "v8a", "v8.1a", "v8.2a", "v8.4a", "v8.6a")
_NAMES = tuple(product(("arm", "thumb"), _VERSIONS))
_BIG_ENDIAN_NAMES = tuple(name for mode, version in _NAMES for name in (f"{mode}eb{version}", f"{mode}{version}eb"))
_M_PROFILE = ("v6m", "v7m", "v7em", "v8m.base", "v8m.main", "v8.1m.main")
_M_PROFILE_NAMES = tuple(mode + version for mode, version in product(("arm", "thumb"), _M_PROFILE))
_MVE_TRIPLE = "thumbv8.1m.main-none-eabihf"
_START_UP = (
    ".arm; .type _start, %function; .type syscall3, %function; _start: bl serve;"
    " syscall3: push {r7, lr}; mov r7, r3; svc 0; pop {r7, pc}"
)
_LINUX = LinuxStartUp(_START_UP, read=3, write=4, exit=1, mprotect=125, word_bits=32, arm_helpers=True)

_LITTLE_ENDIAN = BackEnd(
    name="arm",
    triple=_TRIPLE,
    flags=(f"-mtriple={_TRIPLE}", "-mattr=+neon,+hwdiv-arm", DEFAULT_LEVEL),
    variations=flag_sets(
        "",
        "-mcpu=cortex-a15",
        "-mattr=+armv8.2-a,+dotprod,+fullfp16",
        "-mtriple=thumbv7a-linux-gnueabihf -mcpu=cortex-a9",
        f"-mtriple={_MVE_TRIPLE} -mattr=+mve.fp,+fp64",
        "-mtriple=armebv7a-linux-gnueabihf -mcpu=cortex-a8",
        "-mtriple=armebv8a-linux-gnueabihf -mcpu=cortex-a57",
        "-mtriple=thumbebv7a-linux-gnueabihf -mcpu=cortex-a7",
    ),
    common_cpus=("cortex-a7", "cortex-a53", "cortex-a9", "cortex-a55", "cortex-a72"),
    cpu_needs="neon",
    exclusive_features=("neon", "mclass"),
    flag_marker="-arm-",
    aliases=(*map("".join, _NAMES), *_BIG_ENDIAN_NAMES, *_M_PROFILE_NAMES),
    instruction_set=InstructionSet.ARM,
    extensions=(Extension.ARM_NEON,),
    pointer_bits=32,
    modelled_cpu="cortex-a57",
    assembly=AssemblySyntax(
        comment="@ ",
        free=r"mov r\d+, r\d+$|vorr [dq]\d+, (?P<source>[dq]\d+), (?P=source)$|vmov\.f\d+ [sd]\d+, [sd]\d+$",
        calls="blx?|b",
        traps=r"udf(\.w)?|trap",
        split_numbers=(in_turn(r"movw (\w+), #(?P<low>\d+)", r"movt \1, #(?P<high>\d+)"),),
    ),
    flushes_subnormals=True,
    scalar_flags=("-mattr=-neon",),
    library_flags=("-DCOMPILER_RT_ARMHF_TARGET",),
    machine=_LITTLE.machine(),
    obstacle=_LITTLE.obstacle,
    module_conventions=("arm_aapcscc", "arm_aapcs_vfpcc", "tailcc", "swiftcc"),
    variable_arguments=VariableArguments.IN_MEMORY_WITH_VECTORS,
    linux=_LINUX,
    upstream_name="ARM",
)

_BIG_ENDIAN = replace(
    _LITTLE_ENDIAN,
    triple="armebv7a-linux-gnueabihf",
    aliases=_BIG_ENDIAN_NAMES,
    big_endian=True,
    variable_arguments=VariableArguments.IN_MEMORY,
    # From version 6, instructions stay little-endian, and the linker swaps their bytes.
    machine=_BIG.machine("--be8", linker_since=17),
    obstacle=_BIG.obstacle,
)

# The M profile has only Thumb code, and gives NEON's encodings to MVE.
_MICROCONTROLLER = replace(
    _LITTLE_ENDIAN,
    triple=_MVE_TRIPLE,
    aliases=_M_PROFILE_NAMES,
    modelled_cpu="cortex-m55",
    extensions=(),
    machine=cortex_m.MACHINE,
    obstacle=cortex_m.QEMU.obstacle,
    library_flags=(*_LITTLE_ENDIAN.library_flags, "-mcpu=cortex-m55"),
    linux=_LINUX._replace(
        assembly=cortex_m.START_UP,
        read=cortex_m.READ,
        write=cortex_m.WRITE,
        exit=cortex_m.EXIT,
        mprotect=cortex_m.NO_OPERATION,
    ),
)
ARM = replace(_LITTLE_ENDIAN, variants=(_BIG_ENDIAN, _MICROCONTROLLER))
