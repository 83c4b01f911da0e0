# The one-folder build. build.py prepares what it needs and runs it: use `make dist`.
import sys
from pathlib import Path

sys.path.insert(0, SPECPATH)

import contents
import notices
from components import components, own_data
from contents import STAGED, WINDOWED
from copyleft import refuse_copyleft
from requirements import PROJECT, project

analysis = Analysis(
    [PROJECT / "app" / "main.py"],
    pathex=[PROJECT],
    hiddenimports=contents.hidden_imports(),
    excludes=contents.excluded_imports(),
    runtime_hooks=[str(Path(SPECPATH, "startup.py"))],
    module_collection_mode=contents.COLLECTION_MODES,
)
modules = contents.kept_modules(analysis.pure)
files = contents.kept_files([*analysis.binaries, *analysis.datas])
files += [*contents.data(), *contents.package_metadata()]

everything = [*analysis.scripts, *modules, *files]
third_party = [*components(everything), *own_data()]
refuse_copyleft(third_party, everything)
notices.write_notices(third_party, STAGED / notices.NAME)
files.append((f"resources/{notices.NAME}", str(STAGED / notices.NAME), "DATA"))

archive = PYZ(modules)


def executable(name, console):
    icon = str(STAGED / "hushmark.ico") if sys.platform == "win32" else None
    return EXE(
        archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon
    )


# Only Windows needs two. An app bundle's executable still has its streams in a terminal.
executables = [executable("hushmark", console=sys.platform != "darwin")]
if sys.platform == "win32":
    executables.append(executable(WINDOWED, console=False))
folder = COLLECT(*executables, files, name="hushmark")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Hushmark.app",
        icon=str(STAGED / "hushmark.icns"),
        bundle_identifier="app.hushmark.Hushmark",
        version=project()["version"],
        info_plist={
            "CFBundleName": "Hushmark",
            "CFBundleDisplayName": "Hushmark",
            "LSApplicationCategoryType": "public.app-category.productivity",
            "LSMinimumSystemVersion": "15.0",  # that of the OpenCV and RE2 wheels
            "NSHighResolutionCapable": True,
        },
    )
