"""The one file that a user downloads: an archive, an installer or a disk image."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from contents import STAGED, WINDOWED
from requirements import PROJECT, project

DIST = PROJECT / "dist"
FOLDER = DIST / "hushmark"
_HERE = Path(__file__).parent


def make_download(with_model: bool) -> Path:
    system, suffix, make = {
        "linux": ("linux", ".tar.gz", linux_archive),
        "win32": ("windows", "-setup.exe", windows_installer),
        "darwin": ("macos", ".dmg", disk_image),
    }[sys.platform]
    # The smoke test and the workflow take the download that they find.
    for earlier in DIST.glob(f"hushmark-*{suffix}"):
        earlier.unlink()
    name = f"hushmark-{project()['version']}-{system}-{platform.machine().lower()}"
    target = DIST / f"{name}{'-with-model' if with_model else ''}{suffix}"
    make(FOLDER, target)
    return target


def linux_archive(folder: Path, target: Path) -> None:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        return member

    extras = [*sorted((_HERE / "linux").iterdir()), PROJECT / "resources/icons/hushmark.svg"]
    with tarfile.open(target, "w:gz", compresslevel=6) as archive:
        archive.add(folder, "hushmark", filter=anonymous)
        for file in extras:
            archive.add(file, f"hushmark/{file.name}", filter=anonymous)


def windows_installer(folder: Path, target: Path) -> None:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    compiler = shutil.which("makensis") or shutil.which("makensis", path=usual)
    if not compiler:
        raise SystemExit("The Windows installer is made with NSIS. Install it, and build again.")
    values = {
        "VERSION": project()["version"],
        "SOURCE": folder,
        "WINDOWED": f"{WINDOWED}.exe",
        "ICON": STAGED / "hushmark.ico",
        "TARGET": target,
    }
    defines = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.run([compiler, "-V2", "-WX", *defines, _HERE / "windows/installer.nsi"], check=True)


def disk_image(folder: Path, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as volume:
        # Unlike a plain copy, ditto keeps all that the bundle's signature covers.
        bundle = folder.with_name("Hushmark.app")
        subprocess.run(["ditto", bundle, Path(volume, bundle.name)], check=True)
        Path(volume, "Applications").symlink_to("/Applications")
        options = ["-volname", "Hushmark", "-fs", "HFS+", "-format", "ULFO"]
        subprocess.run(["hdiutil", "create", *options, "-srcfolder", volume, target], check=True)
