"""Prints the system, the processor and the wheel tag of a program, which need not run here.

Usage: platform_of.py PROGRAM
"""

import re
import struct
import sys
from pathlib import Path

# The oldest manylinux whose C++ library has each GLIBCXX_3.4.N, where that can be newer than the program's glibc.
GLIBC_WITH_GLIBCXX = {25: 31, 26: 31, 27: 31, 28: 31, 29: 34, 30: 35, 31: 39, 32: 39, 33: 39}
OLDEST_GLIBC, GLIBC_WITH_LATER_GLIBCXX = 28, 42
LC_VERSION_MIN_MACOSX, LC_BUILD_VERSION = 0x24, 0x32
SHT_GNU_VERNEED = 0x6FFFFFFE


def linux(program: bytes) -> tuple[str, str, str]:
    machine = {62: "x86_64", 183: "aarch64"}[struct.unpack_from("<H", program, 18)[0]]
    names = linked_names(program)
    glibc = [int(minor) for minor in re.findall(rb"\0GLIBC_2\.(\d+)", names)]
    if not glibc:
        return "linux", machine, f"linux_{machine}"
    glibcxx = [int(patch) for patch in re.findall(rb"\0GLIBCXX_3\.4\.(\d+)", names)]
    glibc += [GLIBC_WITH_GLIBCXX.get(n, GLIBC_WITH_LATER_GLIBCXX) for n in glibcxx if n >= min(GLIBC_WITH_GLIBCXX)]
    return "linux", machine, f"manylinux_2_{max(OLDEST_GLIBC, *glibc)}_{machine}"


def linked_names(program: bytes) -> bytes:
    """The string table that names the library versions an ELF file needs."""
    start, size, count = struct.unpack_from("<Q10xHH", program, 40)
    sections = [struct.unpack_from("<4xI16xQQI", program, start + index * size) for index in range(count)]
    tables = [sections[link] for kind, _, _, link in sections if kind == SHT_GNU_VERNEED]
    return b"".join(program[offset : offset + length] for _, offset, length, _ in tables)


def macos(program: bytes) -> tuple[str, str, str]:
    processor, count = struct.unpack_from("<I8xI", program, 4)
    machine, offset = {0x01000007: "x86_64", 0x0100000C: "arm64"}[processor], 32
    for _ in range(count):
        command, size, first, second = struct.unpack_from("<4I", program, offset)
        if command in (LC_VERSION_MIN_MACOSX, LC_BUILD_VERSION):
            major, minor = divmod((second if command == LC_BUILD_VERSION else first) >> 8, 256)
            # From macOS 11, pip knows only whole versions.
            oldest = f"10_{minor}" if major == 10 else f"{major + bool(minor)}_0"
            return "darwin", machine, f"macosx_{oldest}_{machine}"
        offset += size
    raise LookupError


def windows(program: bytes) -> tuple[str, str, str]:
    processor = struct.unpack_from("<H", program, struct.unpack_from("<I", program, 60)[0] + 4)[0]
    return {0x8664: ("windows", "x86_64", "win_amd64"), 0xAA64: ("windows", "arm64", "win_arm64")}[processor]


def platform_of(program: bytes) -> tuple[str, str, str]:
    for magic, read in {b"\x7fELF\2\1": linux, b"\xcf\xfa\xed\xfe": macos, b"MZ": windows}.items():
        if program.startswith(magic):
            return read(program)
    raise LookupError


if __name__ == "__main__":
    try:
        sys.stdout.write(" ".join(platform_of(Path(sys.argv[1]).read_bytes())))
    except (LookupError, struct.error):
        print(f"{sys.argv[1]}: not a program for Linux, macOS or Windows on x86-64 or ARM64", file=sys.stderr)
        sys.exit(2)
