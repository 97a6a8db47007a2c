"""Writes the wheel: the Python package, and the program among its scripts, which pip puts on the PATH.

Usage: write_wheel.py FOLDER VERSION PLATFORM_TAG PROGRAM [LIBRARY...]
"""

import base64
import hashlib
import re
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

SOURCE = Path(__file__).resolve().parent / "python"
ROOT = SOURCE.parents[2]

METADATA = """\
Metadata-Version: 2.4
Name: voicerig
Version: {version}
Summary: A test rig for speech bots: plays callers in, records the reply, and says what went wrong
License-Expression: MIT OR Apache-2.0
License-File: LICENSE-APACHE
License-File: LICENSE-MIT
Classifier: Framework :: Pytest
Classifier: Typing :: Typed
Requires-Python: >=3.10
Provides-Extra: pytest
Requires-Dist: pytest>=7.2; extra == "pytest"
Description-Content-Type: text/markdown

{guide}"""
WHEEL = "Wheel-Version: 1.0\nGenerator: voicerig\nRoot-Is-Purelib: false\nTag: {tag}\n"


def contents(version: str, tag: str, programs: list[Path]) -> dict[str, bytes]:
    sources = sorted([*SOURCE.glob("voicerig/*.py"), SOURCE / "voicerig/py.typed"])
    guide, info = (ROOT / "docs/guides/python.md").read_text("utf-8"), f"voicerig-{version}.dist-info"
    return {
        **{f"voicerig/{path.name}": path.read_bytes() for path in sources},
        **{f"voicerig-{version}.data/scripts/{path.name}": path.read_bytes() for path in programs},
        **{f"{info}/licenses/{path.name}": path.read_bytes() for path in sorted(ROOT.glob("LICENSE-*"))},
        f"{info}/METADATA": METADATA.format(version=version, guide=guide).encode(),
        f"{info}/WHEEL": WHEEL.format(tag=tag).encode(),
        f"{info}/entry_points.txt": b"[pytest11]\nvoicerig = voicerig.pytest_plugin\n",
    }


def recorded(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write(folder: Path, version: str, platform: str, programs: list[Path]) -> None:
    # Cargo's 1.0.0-rc.1 is Python's 1.0.0rc1.
    version = re.sub(r"-(a|b|rc)(?:lpha|eta)?\.?", r"\1", version)
    tag, record = f"py3-none-{platform}", f"voicerig-{version}.dist-info/RECORD"
    files = contents(version, tag, programs)
    files[record] = ("".join(recorded(*file) for file in files.items()) + f"{record},,\n").encode()
    with ZipFile(folder / f"voicerig-{version}-{tag}.whl", "w") as wheel:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts wherever the wheel was written.
            entry.external_attr = (0o100755 if ".data/scripts/" in name else 0o100644) << 16
            wheel.writestr(entry, content, ZIP_DEFLATED)


if __name__ == "__main__":
    write(Path(sys.argv[1]), sys.argv[2], sys.argv[3], [Path(path) for path in sys.argv[4:]])
