"""Publishes the programs under test as the wheel of a release, in a folder that stands for the repository's page.

release.py PROGRAMS WHEEL DIGEST

The wheel has the layout of the real one. Its programs are scripts that start those in PROGRAMS.
"""

import sys
import zipfile
from pathlib import Path

programs, wheel, digest = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
name, version, tag = wheel.stem.split("-", 2)
data, info = f"{name}-{version}.data", f"{name}-{version}.dist-info"
files = {f"{data}/scripts/{one.name}": f'#!/bin/sh\nexec "{one}" "$@"\n' for one in programs.iterdir()}
files[f"{data}/data/share/gatehouse/source-digest"] = digest + "\n"
files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n"
files[f"{info}/RECORD"] = ""
wheel.parent.mkdir(parents=True, exist_ok=True)
with zipfile.ZipFile(wheel, "w") as archive:
    for path, content in files.items():
        entry = zipfile.ZipInfo(path)
        entry.external_attr = 0o100755 << 16
        archive.writestr(entry, content)
