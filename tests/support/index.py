"""Adds a wheel to a package index in a folder.

index.py FOLDER NAME VERSION DAY [DEPENDENCY...]

The wheel has a module of its name, and a program that prints its own version and those of its dependencies. The program
refuses a file that says BAD. With "-" as the day, the index does not say when the wheel was uploaded. With "sdist", the
file is a source package.
"""

import io
import sys
import tarfile
import zipfile
from pathlib import Path

folder, name, version, day, *dependencies = sys.argv[1:]
project = Path(folder) / name
project.mkdir(parents=True, exist_ok=True)
metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n" + "".join(
    f"Requires-Dist: {one}\n" for one in dependencies
)
program = f"""#!python
import sys
print(*(f"{{one}} {{__import__(one).VERSION}}" for one in {[name, *dependencies]}))
sys.exit(any("BAD" in open(path).read() for path in sys.argv[1:] if path[0] != "-"))
"""
if day == "sdist":
    file = project / f"{name}-{version}.tar.gz"
    script = f"open({str(project / 'ran')!r}, 'w')".encode()
    with tarfile.open(file, "w:gz") as archive:
        entry = tarfile.TarInfo(f"{name}-{version}/setup.py")
        entry.size = len(script)
        archive.addfile(entry, io.BytesIO(script))
else:
    file = project / f"{name}-{version}-py3-none-any.whl"
    info = f"{name}-{version}.dist-info"
    files = {
        f"{name}.py": f"VERSION = {version!r}\n",
        f"{name}-{version}.data/scripts/{name}": program,
        f"{info}/METADATA": metadata,
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(file, "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
uploaded = f' data-upload-time="{day}T12:00:00Z"' if day[0].isdigit() else ""
with open(project / "index.html", "a") as page:
    page.write(f'<a href="{file.name}"{uploaded}>{file.name}</a>\n')
