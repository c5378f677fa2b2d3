"""Usage: pack.py PREFIX VERSION PCRE2_LICENCE FOLDER

Packs an installed nvcc-safe as a wheel. pip puts its scripts in a virtual environment's bin/ and
its data at the top, which is the layout that the program expects.
"""
import base64
import csv
import hashlib
import io
import platform
import re
import subprocess
import sys
import zipfile
from pathlib import Path

METADATA = """\
Metadata-Version: 2.4
Name: nvcc-safe
Version: {version}
Summary: A drop-in nvcc that makes old CUDA code build, with nothing edited
License-Expression: MIT AND BSD-3-Clause WITH PCRE2-exception AND blessing
License-File: LICENSE
License-File: pcre2-licence.txt
Description-Content-Type: text/markdown

{readme}"""

WHEEL = """\
Wheel-Version: 1.0
Generator: nvcc-safe
Root-Is-Purelib: false
Tag: {tag}
"""


def tag_for(files):
    """Names the oldest glibc that has all the symbols of the programs and libraries."""
    binaries = [file for file in files if file.read_bytes().startswith(b"\x7fELF")]
    needs = subprocess.check_output(["readelf", "--version-info", *binaries], text=True)
    minor = max(map(int, re.findall(r"GLIBC_2\.(\d+)", needs)))
    return f"py3-none-manylinux_2_{minor}_{platform.machine()}"


def add(wheel, name, content, executable=False):
    """Returns the file's row of RECORD."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (0o100755 if executable else 0o100644) << 16
    wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
    return name, "sha256=" + digest.decode(), len(content)


def main(prefix, version, pcre2_licence, folder):
    source = Path(__file__).resolve().parents[2]
    files = sorted(path for path in Path(prefix).rglob("*") if path.is_file())
    name, tag = f"nvcc_safe-{version}", tag_for(files)
    texts = {
        "METADATA": METADATA.format(version=version, readme=(source / "README.md").read_text("utf-8")),
        "WHEEL": WHEEL.format(tag=tag),
        "licenses/LICENSE": (source / "LICENSE").read_text("utf-8"),
        "licenses/pcre2-licence.txt": Path(pcre2_licence).read_text("utf-8"),
    }
    path = Path(folder, f"{name}-{tag}.whl")
    with zipfile.ZipFile(path, "w") as wheel:
        rows = []
        for file in files:
            inside = file.relative_to(prefix)
            place = f"scripts/{file.name}" if inside.parts[0] == "bin" else f"data/{inside}"
            rows.append(add(wheel, f"{name}.data/{place}", file.read_bytes(), file.stat().st_mode & 0o100))
        for title, text in texts.items():
            rows.append(add(wheel, f"{name}.dist-info/{title}", text.encode()))
        record = io.StringIO()
        csv.writer(record).writerows([*rows, (f"{name}.dist-info/RECORD", "", "")])
        add(wheel, f"{name}.dist-info/RECORD", record.getvalue().encode())
    print(path)


main(*sys.argv[1:])
