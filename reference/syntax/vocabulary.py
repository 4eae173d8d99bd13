"""Every attribute, flag, convention and kind of metadata in the LangRef, and what the parser does with each.

A word that is not in the table is unmodelled too. Its function is `unsupported`, and LLVM gets it only as written.
"""

from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple

from reference.errors import Unsupported


class Place(Enum):
    """Where a word stands. The values name it in messages."""

    VALUE = "the parameter attribute"
    FUNCTION = "the attribute"
    LINKAGE = "the linkage"
    CONVENTION = "the calling convention"
    FLAG = "the flag"
    METADATA = "the metadata"


class Treatment(Enum):
    # It is kept and printed again. The semantics follow it, or the verdict names it as a bound.
    MODELLED = auto()
    # It is dropped, since no run of the function can tell.
    HARMLESS = auto()
    # It is a promise that is dropped. The function is `tested` at best, and a failure of `verify` is `unknown`.
    UNCHECKED = auto()
    # It is harmless in a function without floating point, or with the value "false". Otherwise it is unmodelled.
    FLOAT_MODE = auto()
    UNMODELLED = auto()


class Row(NamedTuple):
    place: Place
    treatment: Treatment
    reason: str
    # A word that ends in `*` stands for all that begin so.
    words: str


_MODELLED, _HARMLESS, _UNCHECKED, _FLOAT_MODE, _UNMODELLED = Treatment

# fmt: off
TABLE = (
    Row(Place.VALUE, _MODELLED, "promises about a value", "noundef range nofpclass returned"),
    Row(Place.VALUE, _MODELLED, "promises about a pointer", """nonnull align dereferenceable dereferenceable_or_null
        noalias readonly readnone writeonly writable initializes nocapture captures"""),
    Row(Place.VALUE, _MODELLED, "both sides of a call must agree on them", "zeroext signext"),
    Row(Place.VALUE, _HARMLESS, "no supported instruction frees an object, nor any callee that is tried", "nofree"),
    Row(Place.VALUE, _HARMLESS, "it says what holds without it", "noext"),
    Row(Place.VALUE, _HARMLESS, "only the verifier reads it", "immarg"),
    Row(Place.VALUE, _UNMODELLED, "they change how a value is passed", """inreg byval byref sret inalloca preallocated
        nest swiftself swiftasync swifterror alignstack elementtype"""),
    Row(Place.VALUE, _UNMODELLED, "they are about an object's lifetime", """allocalign allocptr dead_on_unwind
        dead_on_return nofreeobj"""),

    Row(Place.FUNCTION, _MODELLED, "promises about control", """nounwind willreturn mustprogress noreturn norecurse
        nofree nosync"""),
    Row(Place.FUNCTION, _MODELLED, "promises about memory", "memory readnone readonly writeonly argmemonly"),
    Row(Place.FUNCTION, _MODELLED, "the environment", """vscale_range denormal_fpenv "denormal-fp-math"
        "denormal-fp-math-f32" """),
    Row(Place.FUNCTION, _MODELLED, "they choose the code", 'optsize minsize "target-cpu" "target-features"'),
    Row(Place.FUNCTION, _HARMLESS, "they steer optimization, and allow no other result", """alwaysinline inlinehint
        noinline optnone optdebug optforfuzzing cold hot nomerge noduplicate noimplicitfloat nooutline "nooutline"
        "no-jump-tables" "disable-tail-calls" "tune-cpu" "prefer-vector-width" "min-legal-vector-width"
        "function-inline-* "inline-remark" "use-sample-profile" """),
    Row(Place.FUNCTION, _HARMLESS, "they shape the frame, or harden code that keeps its meaning", """uwtable alignstack
        noredzone ssp sspstrong sspreq safestack shadowcallstack nocf_check speculative_load_hardening
        fn_ret_thunk_extern "frame-pointer" "no-frame-pointer-elim* "stackrealign" "no-realign-stack" "probe-stack"
        "stack-probe-size" "no-stack-arg-probe" "stack-protector-* "warn-stack-size" "patchable-function*
        "branch-target-enforcement" "sign-return-address* "guarded-control-stack" "branch-protection-pauth-lr"
        "indirect-tls-seg-refs" "zero-call-used-regs" "backchain" """),
    Row(Place.FUNCTION, _HARMLESS, "they place or name the function", """unnamed_addr local_unnamed_addr comdat section
        partition align nonlazybind jumptable "wasm-export-name" "wasm-import-module" "wasm-import-name" """),
    Row(Place.FUNCTION, _HARMLESS, "they only turn off instrumentation or debug information", """noprofile skipprofile
        nosanitize_coverage nosanitize_bounds disable_sanitizer_instrumentation "no-inline-line-tables" """),
    Row(Place.FUNCTION, _HARMLESS, "no call to the C library is supported", 'builtin nobuiltin "no-builtin*'),
    Row(Place.FUNCTION, _HARMLESS, "there is one thread", 'convergent nodivergencesource "uniform-work-group-size"'),
    Row(Place.FUNCTION, _HARMLESS, "no callee that is tried calls back", "nocallback"),
    Row(Place.FUNCTION, _HARMLESS, "it is used only by an invoke, which is unsupported", "personality"),
    Row(Place.FUNCTION, _HARMLESS, "they say what holds in the default environment", """
        "no-trapping-math" "correctly-rounded-divide-sqrt-fp-math" """),
    Row(Place.FUNCTION, _FLOAT_MODE, "they loosen floating point, or change how it is passed", """
        "no-nans-fp-math" "no-infs-fp-math" "unsafe-fp-math" "no-signed-zeros-fp-math" "approx-func-fp-math"
        "less-precise-fpmad" "reciprocal-estimates" "use-soft-float" """),
    Row(Place.FUNCTION, _UNMODELLED, "they change what is defined", """null_pointer_is_valid "null-pointer-is-valid"
        speculatable nocreateundeforpoison strictfp returns_twice naked "thunk" preallocated presplitcoroutine
        inaccessiblememonly inaccessiblemem_or_argmemonly"""),
    Row(Place.FUNCTION, _UNMODELLED, "they tell LLVM what a callee does", """allockind allocsize "alloc-family"
        "alloc-variant-zeroed" "modular-format" "vector-function-abi-variant" "dontcall-error" "dontcall-warn" """),
    Row(Place.FUNCTION, _UNMODELLED, "they add code, or a run time", """sanitize_address sanitize_memory sanitize_thread
        sanitize_hwaddress sanitize_memtag sanitize_realtime sanitize_realtime_blocking sanitize_alloc_token gc prefix
        prologue addrspace"""),

    Row(Place.LINKAGE, _HARMLESS, "a function is judged for every caller, and a global by what is known of it", """
        private internal available_externally linkonce linkonce_odr weak weak_odr common external extern_weak dso_local
        dso_preemptable default hidden protected dllimport dllexport"""),

    Row(Place.CONVENTION, _MODELLED, "both sides of a call must agree on it", "ccc fastcc coldcc tailcc"),
    Row(Place.CONVENTION, _UNMODELLED, "they are for certain machines or run times", """cc ghccc anyregcc
        preserve_mostcc preserve_allcc preserve_nonecc cxx_fast_tlscc swiftcc swifttailcc cfguard_checkcc"""),

    Row(Place.FLAG, _MODELLED, "see the table of opcodes", """nuw nsw exact disjoint nneg samesign inbounds nusw
        fast nnan ninf nsz arcp contract afn reassoc"""),
    Row(Place.FLAG, _MODELLED, "the callee touches no alloca", "tail musttail"),
    Row(Place.FLAG, _HARMLESS, "it only keeps LLVM from adding `tail`", "notail"),
    Row(Place.FLAG, _UNMODELLED, "they change what an access is", "volatile atomic inrange inalloca swifterror"),

    Row(Place.METADATA, _MODELLED, "promises about a value", "!range !noundef !nonnull"),
    Row(Place.METADATA, _HARMLESS, "they describe the source or a profile", """!dbg !DIAssignID !srcloc !annotation
        !prof !misexpect !irr_loop !memprof !callsite !heapallocsite !alloc_token !pcsections !section_prefix"""),
    Row(Place.METADATA, _HARMLESS, "they steer optimization, and allow no other result", """!unpredictable
        !nontemporal !llvm.licm.disable !make.implicit"""),
    Row(Place.METADATA, _HARMLESS, "it steers, or promises an end, and no endless source is judged", "!llvm.loop"),
    Row(Place.METADATA, _HARMLESS, "only a sanitizer or the linker reads them", """!nosanitize !func_sanitize !type
        !kcfi_type !callee_type !associated !exclude !implicit.ref"""),
    Row(Place.METADATA, _UNCHECKED, "they promise that accesses do not overlap", """!tbaa !tbaa.struct !alias.scope
        !noalias !llvm.access.group"""),
    Row(Place.METADATA, _UNMODELLED, "they change what is defined", """!fpmath !align !dereferenceable
        !dereferenceable_or_null !invariant.load !invariant.group !captures !nofree !absolute_symbol !callees !callback
        !noalias.addrspace !mmra !llvm.mem.parallel_loop_access"""),
)
# fmt: on

_TREATMENTS = MappingProxyType({(row.place, word): row.treatment for row in TABLE for word in row.words.split()})
_PREFIXES = tuple((place, word[:-1], treatment) for (place, word), treatment in _TREATMENTS.items() if word[-1] == "*")


def treatment_of(place: Place, word: str) -> Treatment | None:
    """What the table says of a word, or None if it does not have it."""
    if listed := _TREATMENTS.get((place, word)):
        return listed
    if not word.startswith('"'):
        return None
    return next((treatment for at, prefix, treatment in _PREFIXES if at is place and word.startswith(prefix)), None)


def supported(place: Place, word: str) -> Treatment:
    """The treatment of a word. Raises `Unsupported` if it is unmodelled or unknown."""
    treatment = treatment_of(place, word)
    if treatment is None or treatment is Treatment.UNMODELLED:
        raise Unsupported(f"{place.value} {word[:60]}")
    return treatment
