"""The trimming, with each platform's names for things."""

import pytest
from contents import hidden_imports, kept_files, kept_modules

from pii.detection.recall.choose import REMOTE_BACKENDS
from pii.formats.shared.registry import SUFFIXES


@pytest.mark.parametrize(
    ("place", "kept"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/plugins/styles/qmodernwindowsstyle.dll", True),
        ("PySide6/plugins/imageformats/qsvg.dll", True),
        ("PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so", False),
        ("PySide6/Qt6Widgets.dll", True),
        ("PySide6/QtWidgets.pyd", True),
        ("PySide6/Qt6Quick.dll", False),
        ("PySide6/Qt/lib/QtGui.framework/Resources/Info.plist", True),
        ("PySide6/Qt/lib/QtQml.framework/Versions/A/QtQml", False),
        ("torch/bin/torch_shm_manager", True),
        ("torch/bin/protoc.exe", False),
        ("torch/lib/torch_cpu.dll", True),
    ],
)
def test_what_the_window_and_the_models_need_stays(place, kept):
    assert bool(kept_files([(place, "source", "BINARY")])) is kept


def test_a_link_goes_with_its_target():
    library = "onnxruntime/capi/libonnxruntime.1.dylib"
    assert kept_files([(library, "source", "BINARY"), ("link.dylib", library, "SYMLINK")]) == []


def test_only_architectures_that_can_label_tokens_keep_their_code():
    names = ["deberta_v2.modeling_deberta_v2", "whisper.modeling_whisper", "whisper"]
    modules = [(f"transformers.models.{name}", "source.py", "PYMODULE") for name in names]
    assert kept_modules(modules) == [modules[0], modules[2]]


def test_modules_that_are_imported_by_name_are_collected():
    wanted = {f"pii.formats.{name}" for name in SUFFIXES} | {"stdnum.de.idnr"}
    wanted |= {name.partition(":")[0] for name in REMOTE_BACKENDS.values()}
    assert wanted <= set(hidden_imports())
