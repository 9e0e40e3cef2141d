"""Gives an installed Texelview the libraries that it was built with, and their notices.

    bundle.py program PREFIX TOOLS NOTICES_OF_OPENCV
    bundle.py video PREFIX TOOLS WHEEL

TOOLS is the conda environment that has them. What video adds also goes into the unpacked wheel WHEEL.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path

PREFIX, TOOLS, FOLDER = (Path(each).resolve() for each in sys.argv[2:])
NOTICES = PREFIX / "share/doc/texelview/notices"
LIB = PREFIX / "lib"
ENGINE = LIB / "texelview/libtexelview-engine.so"
PLUGINS = (
    "iconengines/libqsvgicon.so",
    "imageformats/libqjpeg.so",
    "imageformats/libqsvg.so",
    "platforminputcontexts/*.so",
    "platforms/libqoffscreen.so",
    "platforms/libqwayland.so",
    "platforms/libqxcb.so",
    "wayland-decoration-client/*.so",
    "wayland-graphics-integration-client/libqt-plugin-wayland-egl.so",
    "wayland-shell-integration/libxdg-shell.so",
    "xcbglintegrations/*.so",
)
GLIBC = re.compile(r"ld-linux|lib(c|m|mvec|dl|rt|pthread|resolv|util)\.so")
#: The newest of each that a system with glibc 2.28 has.
NEWEST = {"GLIBC": (2, 28), "GLIBCXX": (3, 4, 25), "CXXABI": (1, 3, 11)}

#: The files of TOOLS that have been copied or linked in.
taken: set[Path] = set()


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def take(source: Path, target: Path) -> Path:
    """Libraries have the path of TOOLS built in, for keyboard maps and the like. They get the system's."""

    def in_system(match: re.Match[bytes]) -> bytes:
        text = match[0].replace(bytes(TOOLS / "etc"), b"/etc").replace(bytes(TOOLS), b"/usr")
        return text.ljust(len(match[0]), b"\0")

    taken.add(source.resolve())
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(re.sub(re.escape(bytes(TOOLS)) + rb"[^\0]*", in_system, source.read_bytes()))
    return target


def look_in(folder: Path, binary: Path) -> None:
    # Unlike a RUNPATH, an RPATH outranks LD_LIBRARY_PATH, which clusters fill with other releases.
    run(
        "patchelf",
        "--force-rpath",
        "--set-rpath",
        f"$ORIGIN/{os.path.relpath(folder, binary.parent)}",
        binary,
    )


def check_versions(binary: Path, *families: str) -> None:
    needs = run("readelf", "--version-info", binary).partition("Version needs")[2]
    for family, version in re.findall(r"Name: ([A-Z]+)_([0-9.]+)", needs):
        if family in families and tuple(map(int, version.split("."))) > NEWEST[family]:
            sys.exit(f"{binary.name} needs {family}_{version}")


def bring_libraries(binary: Path) -> None:
    run("strip", "--strip-unneeded", binary)
    look_in(LIB, binary)
    check_versions(binary, "GLIBC")
    for name in run("patchelf", "--print-needed", binary).split():
        if not GLIBC.match(name) and not (LIB / name).exists():
            bring_libraries(take(TOOLS / "lib" / name, LIB / name))


def isolate_engine() -> None:
    """A process has one library of each name, so the engine's oneTBB gets a name of its own."""
    tbb = take(TOOLS / "lib/libtbb.so.12", ENGINE.with_name("libtexelview-tbb.so"))
    run("strip", "--strip-unneeded", tbb)
    run("patchelf", "--remove-rpath", "--set-soname", tbb.name, tbb)
    run("patchelf", "--replace-needed", "libtbb.so.12", tbb.name, ENGINE)
    look_in(ENGINE.parent, ENGINE)
    for binary in (ENGINE, tbb):
        check_versions(binary, *NEWEST)
    for name in run("patchelf", "--print-needed", ENGINE).split():
        if name != tbb.name and not GLIBC.match(name):
            sys.exit(f"the engine needs {name}")


def blank_unused_icu_data() -> None:
    """Qt takes no names or rules of languages from it. Zeros pack to nothing, and PyPI limits the wheel."""
    unused = (b"brkitr/", b"curr/", b"lang/", b"rbnf/", b"region/", b"translit/", b"unit/")
    (library,) = LIB.glob("libicudata.so.*")
    data = bytearray(library.read_bytes())
    header = data.index(b"CmnD") - 12
    table = header + struct.unpack_from("<H", data, header)[0]
    count = struct.unpack_from("<I", data, table)[0]
    entries = list(struct.iter_unpack("<II", data[table + 4 : table + 4 + 8 * count]))
    for (name, start), (_, end) in zip(entries, entries[1:]):
        if data.startswith(unused, data.index(b"/", table + name) + 1):
            data[table + start : table + end] = bytes(end - start)
    library.write_bytes(data)


def write_notices(folder: Path, rows: list[str]) -> None:
    for record in sorted((TOOLS / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if not any(TOOLS / file in taken for file in package["files"]):
            continue
        name, licence = package["name"], package.get("license", "")
        if all(re.match(r"A?GPL(?!.*exception)", choice) for choice in re.split(" OR | or ", licence)):
            sys.exit(f"{name} is only under the GPL")
        rows.append(f"{name} {package['version']}\t{licence}")
        if (texts := Path(package["extracted_package_dir"], "info/licenses")).is_dir():
            shutil.copytree(texts, folder / name)
    head = "Bundled here. But for OpenCV's, their sources are those of conda-forge's packages of these names."
    (folder / "index.txt").write_text("\n".join([head, "", *rows, ""]))


def bundle_program() -> None:
    plugins = TOOLS / "lib/qt6/plugins"
    for program in (PREFIX / "bin/texelview", LIB / "texelview/texelview-fits"):
        bring_libraries(program)
    for plugin in (each for pattern in PLUGINS for each in plugins.glob(pattern)):
        bring_libraries(take(plugin, LIB / "plugins" / plugin.relative_to(plugins)))
    isolate_engine()
    blank_unused_icu_data()
    fonts = PREFIX / "share/texelview/fonts"
    take(TOOLS / "fonts/DejaVuSans.ttf", fonts / "DejaVuSans.ttf")
    shutil.copy(Path(__file__).with_name("fonts.conf"), fonts)
    taken.add(TOOLS / "targets/x86_64-linux/lib/libcudart_static.a")
    shutil.copytree(FOLDER, NOTICES / "opencv")
    write_notices(NOTICES, ["opencv\tApache-2.0"])


def bundle_video() -> None:
    before = set(PREFIX.rglob("*"))
    (library,) = TOOLS.glob("lib/libavformat.so.??")
    bring_libraries(take(library, LIB / library.name))
    write_notices(NOTICES / "video", [])
    for added in set(PREFIX.rglob("*")) - before:
        if added.is_file():
            target = FOLDER / "texelview/_native" / added.relative_to(PREFIX)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(added, target)

    (own,) = PREFIX.parents[1].glob("*.dist-info")
    version = own.stem.partition("-")[2]
    record = FOLDER / f"texelview_video-{version}.dist-info"
    record.mkdir()
    shutil.copy(own / "WHEEL", record)
    (record / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: texelview-video\nVersion: {version}\n"
        f"Summary: FFmpeg's libraries for Texelview\nRequires-Dist: texelview=={version}\n"
    )


{"program": bundle_program, "video": bundle_video}[sys.argv[1]]()
