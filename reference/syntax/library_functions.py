"""LLVM knows what the C library's functions do, so a call to one is no call to an unknown callee."""

import re

_MATHEMATICS = """
    acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim
    floor fma fmax fmaximum fmaximum_num fmin fminimum fminimum_num fmod frexp hypot ilogb ldexp lgamma llrint llround
    log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter nexttoward pow remainder remquo rint round
    roundeven scalbln scalbn sin sincos sinh sinpi cospi sqrt tan tanh tgamma trunc ffs ffsl fls flsl
"""
_OTHERS = """
    abort abs access aligned_alloc atexit atof atoi atol atoll bcmp bcopy bzero calloc chmod chown clearerr closedir
    ctermid exit fclose fdopen feof ferror fflush fgetc fgetpos fgets fileno flockfile fopen fork fputc fputs fread
    free fseek fseeko fsetpos fstat fstatvfs ftell ftello ftrylockfile funlockfile fwrite getc getchar getenv getitimer
    getlogin_r getpwnam gets gettimeofday htonl htons isascii isdigit labs lchown llabs lstat malloc mkdir mktime ntohl
    ntohs open opendir pclose perror popen posix_memalign pread putc putchar puts pvalloc pwrite qsort read readlink
    realloc reallocarray reallocf realpath remove rename rewind rmdir setbuf setitimer setvbuf stat statvfs system
    times tmpfile toascii uname ungetc unlink unsetenv utime utimes valloc write
"""
_NAMES = re.compile(
    rf"({'|'.join(_MATHEMATICS.split())})[fl]?|({'|'.join(_OTHERS.split())})(64|_unlocked)?"
    r"|(mem|str|stp|wcs|wmem|exec|vec_)\w+|\w*(printf|scanf)|(__|_Z[nd]|_ZSt|_IO_|_Exit|\"\?\?).*"
)


def is_library_function(name: str) -> bool:
    return bool(_NAMES.fullmatch(name))
