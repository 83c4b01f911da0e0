import ast
import sys

import pytest
from components import Component, Ingredient, components, describe
from copyleft import in_components, in_files, refuse_copyleft, requires_gpl
from notices import write_notices
from packaging.utils import canonicalize_name
from requirements import PROJECT, files_of, project, runtime_distributions

from packaging.requirements import Requirement

GPL_NOTICE = "# You can redistribute it under the terms of the GNU\n# {}General Public License\n"


@pytest.mark.parametrize(
    ("licence", "refused"),
    [
        ("GPL-3.0-only", True),
        ("AGPL-3.0-or-later", True),
        ("GNU General Public License v2 (GPLv2)", True),
        ("GNU Affero General Public License v3", True),
        ("MIT AND GPL-2.0-only", True),
        ("(MIT OR Apache-2.0) AND GPL-2.0-only", True),
        ("GPL-2.0-only OR GPL-3.0-only", True),
        ("LGPL-3.0-only OR GPL-2.0-only OR GPL-3.0-only", False),
        ("(MIT OR GPL-2.0-only) AND Zlib", False),
        ("GNU Library or Lesser General Public License (LGPL)", False),
        ("MPL-2.0", False),
    ],
)
def test_a_licence_is_refused_when_it_leaves_no_other_choice(licence, refused):
    assert requires_gpl(licence) is refused


@pytest.mark.parametrize(
    ("place", "content", "refused"),
    [
        ("libreadline.so.8", "", True),
        ("libgdbm_compat.so.4", "", True),
        ("cv2/.dylibs/libx264.164.dylib", "", True),
        ("pillow.libs/libjbig-1a2b.so.0", "", True),
        ("reportlab/fonts/DarkGardenMK.pfb", "", True),
        ("PySide6/Qt/lib/libQt6VirtualKeyboard.so.6", "", True),
        ("PySide6/Qt6Charts.dll", "", True),
        ("PySide6/Qt/lib/QtLottie.framework/Versions/A/QtLottie", "", True),
        ("cv.libs/libavcodec-1a.so.63", "libavcodec license: GPL version 2", True),
        ("some/module.py", GPL_NOTICE.format(""), True),
        ("some/module.py", GPL_NOTICE.format("Lesser "), False),
        ("cv.libs/libavcodec-1a.so.63", "libavcodec license: LGPL version 2.1", False),
        ("PySide6/Qt6Widgets.dll", "", False),
        ("libgssapi.so.2", "", False),
        ("stdnum/gs1_ai.dat", "", False),
    ],
)
def test_files_are_judged_whatever_their_wheel_declares(tmp_path, place, content, refused):
    source = tmp_path / place.rpartition("/")[2]
    source.write_text(content)
    assert bool(list(in_files([(place, str(source), "BINARY")]))) is refused


def test_the_build_ends_and_names_every_cause():
    rust = Component("fast 1.0", "MIT", (), (Ingredient("crate 2.0", "GPL-3.0"),))
    with pytest.raises(SystemExit, match=r"(?s)contains crate 2\.0.*bare 1\.0 states no licence"):
        refuse_copyleft([rust, Component("bare 1.0", "", ())], [])


def test_a_file_that_is_no_dependency_s_ends_the_build():
    with pytest.raises(SystemExit, match="its licence is not known"):
        components([("pytest", pytest.__file__, "PYMODULE")])


def test_every_dependency_may_be_distributed_and_has_its_text(tmp_path):
    found = [describe(name) for name in runtime_distributions()]
    assert list(in_components(found)) == []
    assert [component.name for component in found if not component.texts] == []
    write_notices(found, tmp_path / "notices")
    text = (tmp_path / "notices").read_text(encoding="utf-8")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text
    assert "The same text as under" in text


def test_every_package_that_the_product_imports_is_a_dependency():
    imported = set()
    for file in (*PROJECT.glob("app/**/*.py"), *PROJECT.glob("pii/**/*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    listed = [canonicalize_name(Requirement(line).name) for line in project()["dependencies"]]
    files = (file for name in listed for file in files_of(runtime_distributions()[name]))
    provided = {file.partition("/")[0].partition(".")[0] for file in files}
    assert imported - provided - sys.stdlib_module_names == {"app", "pii"}
