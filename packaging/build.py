"""Makes dist/hushmark/, and the file that users of this platform download."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from contents import STAGED
from downloads import DIST, FOLDER, make_download
from requirements import PROJECT, runtime_distributions
from slimming import slim

_ICON_PIXELS = 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="bundle this installed or exported model, not our own")
    model = parser.parse_args().model

    _refuse_cuda()
    shutil.rmtree(STAGED, ignore_errors=True)
    STAGED.mkdir(parents=True)
    _stage_model(model)
    _stage_icons()
    _freeze()
    if sys.platform == "linux":
        slim(FOLDER / "_internal")
    print(f"{FOLDER}: {_megabytes(FOLDER)} MB. Packing it.", flush=True)
    download = make_download(with_model=bool(model))
    print(f"{download}: {download.stat().st_size / 1e6:.0f} MB")


def _refuse_cuda() -> None:
    if any(name.startswith(("nvidia-", "cuda-")) for name in runtime_distributions()):
        raise SystemExit(
            "The installed torch is a CUDA build: several GB that Hushmark does not use and may "
            "not pass on. Run `make dist TORCH_INDEX=...`, as docs/build.md describes."
        )


def _stage_model(model: str | None) -> None:
    from pii.base.errors import HushmarkError
    from pii.detection.recall.catalog import catalog
    from pii.detection.recall.checkpoint import OWN_MODEL
    from pii.detection.recall.installing.install import install
    from pii.detection.recall.installing.transfer import export_model, import_model

    def quietly(name: str, done: int, total: int) -> None:
        pass

    try:
        model = model or install(OWN_MODEL, quietly).model.name
        exported = Path(model)
        if not exported.is_file():
            exported = STAGED / "model.zip"
            export_model(model, exported, quietly)
        name = import_model(exported, quietly, into=STAGED / "models")
    except HushmarkError as error:
        raise SystemExit(str(error)) from None
    (STAGED / "model.zip").unlink(missing_ok=True)
    if name not in (offered.name for offered in catalog()):
        print(f"{name} is not in the catalog. Users choose it with `hushmark models use {name}`.")


def _stage_icons() -> None:
    from PIL import Image
    from PySide6.QtCore import QSize
    from PySide6.QtGui import QImageReader

    reader = QImageReader(str(PROJECT / "resources" / "icons" / "hushmark.svg"))
    reader.setScaledSize(QSize(_ICON_PIXELS, _ICON_PIXELS))
    png = STAGED / "hushmark.png"
    reader.read().save(str(png))
    with Image.open(png) as icon:
        icon.save(STAGED / "hushmark.ico")
        icon.save(STAGED / "hushmark.icns")


def _freeze() -> None:
    spec = Path(__file__).with_name("hushmark.spec")
    places = ["--distpath", str(DIST), "--workpath", str(STAGED.parent)]
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=ERROR", *places]
    print("Freezing Hushmark. This takes a few minutes.", flush=True)
    if subprocess.run([*command, str(spec)], check=False).returncode:
        raise SystemExit(1)


def _megabytes(folder: Path) -> int:
    return round(sum(file.lstat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6)


if __name__ == "__main__":
    main()
