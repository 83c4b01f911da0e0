import pytest

from pii.base.segments import Replacement, Role
from pii.formats.shared import registry
from pii.formats.shared.document import Edits
from tests.support.office import assert_whole, find, relations, row, xlsx, xml
from tests.support.planted import PLANTED, sanitize, unzipped

STRINGS = (
    "<si><r><rPr><b/></rPr><t>Ask Zor</t></r><r><t>vathshared_x000D_</t></r>"
    '<rPh sb="0" eb="1"><t>Zorvathphonetic</t></rPh></si><si><t>Zorvathorphan</t></si>'
)
STYLES = """<numFmts><numFmt numFmtId="164" formatCode="000\\-00\\-0000"/>
<numFmt numFmtId="165" formatCode='0 "Zorvathformat"'/></numFmts>
<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs>"""
STAFF = f"""<sheetData>
{row(1, "Payroll")}
{row(3, "Name", "Born", "SSN", "Zorvathcolumn #1")}
{row(4, '<c t="s"><v>0</v></c>', '<c s="1"><v>30743</v></c>', '<c s="2"><v>78051120</v></c>', "x")}
{row(5, "Zorvathhiddenrow", "", "", "y").replace("<row ", '<row hidden="1" ')}
</sheetData>
<sheetProtection hashValue="Wm9ydmF0aA==" saltValue="AAAA" algorithmName="SHA-512" sheet="1"/>
<autoFilter><filter val="Zorvathfilter"/></autoFilter>
<dataValidation prompt="Zorvathprompt"><formula1>"Zorvathlist,Other"</formula1></dataValidation>
<hyperlink ref="A4" location="'Zorvathsheet pay'!A1" display="Zorvathdisplay"/>
<pageSetup r:id="rId2"/>
<headerFooter>
<oddHeader>&amp;L&amp;"Arial,Bold"Zor&amp;Bvathheader&amp;RPage &amp;P</oddHeader>
</headerFooter>
"""
SUMS = (
    row(1, "<c><f>SUM('Zorvathsheet pay'!C4:C5)+Zorvathname_rate</f><v>1</v></c>")
    + row(2, "<c><f>SUM(Zorvathtable[Zorvathcolumn '#1])</f><v>2</v></c>")
    + row(3, '<c><f>COUNTIF(A:A,"Zorvathliteral")</f><v>3</v></c>')
    + row(4, '<c t="str"><f t="shared" ref="A4:A5" si="0">B4&amp;C4</f><v>Zorvathcached</v></c>')
    + row(5, '<c t="str"><f t="shared" si="0"/><v>fine</v></c>')
    + row(6, '<c><f>HYPERLINK("mailto:Zorvathuncached")</f></c>')
    + row(7, "=Zorvathequals")
)
PIVOT = """<cacheSource type="worksheet"><worksheetSource sheet="Zorvathsheet pay"/></cacheSource>
<cacheField name="Name"><sharedItems><s v="Zorvathpivot"/></sharedItems></cacheField>
<cacheField name="SSN"><sharedItems containsString="0" containsNumber="1" minValue="78051120"
  count="1"><n v="78051120"/></sharedItems></cacheField>"""
COLUMNS = "".join(
    f'<tableColumn name="{name}"/>' for name in ("Name", "Born", "SSN", "Zorvathcolumn #1")
)
PARTS = {
    "xl/sharedStrings.xml": xml("sst", STRINGS),
    "xl/styles.xml": xml("styleSheet", STYLES),
    "xl/calcChain.xml": xml("calcChain", '<c r="A3" i="2"/>'),
    "xl/tables/table1.xml": xml("table", COLUMNS, 'ref="A3:D5" displayName="Zorvathtable"'),
    "xl/worksheets/_rels/sheet1.xml.rels": relations(
        rId1=("table", "../tables/table1.xml"),
        rId2=("printerSettings", "../printerSettings/printerSettings1.bin"),
    ),
    "xl/printerSettings/printerSettings1.bin": "Zorvathprinter".encode("utf-16-le"),
    "xl/comments1.xml": xml(
        "comments",
        "<author>Zorvathauthor</author><text><r><t>Zor</t></r><r><t>vathcomment</t></r></text>",
    ),
    "xl/drawings/drawing1.xml": xml("xdr:wsDr", "<a:p><a:r><a:t>Zorvathbox</a:t></a:r></a:p>"),
    "xl/externalLinks/externalLink1.xml": xml(
        "externalLink", "<cell><v>Zorvathexternal</v></cell>"
    ),
    "xl/pivotCache/pivotCacheDefinition1.xml": xml(
        "pivotCacheDefinition", PIVOT, 'r:id="rId1" refreshedBy="Zorvathrefresher"'
    ),
    "xl/pivotCache/_rels/pivotCacheDefinition1.xml.rels": relations(
        rId1=("pivotCacheRecords", "pivotCacheRecords1.xml")
    ),
    "xl/pivotCache/pivotCacheRecords1.xml": xml("pivotCacheRecords", '<s v="Zorvathrecord"/>'),
}
BOOK = xlsx(
    {"Zorvathsheet pay": STAFF, "Sums": SUMS, "hidden": row(1, "Zorvathhiddensheet")},
    PARTS,
    "<definedNames><definedName name=\"Zorvathname_rate\">'Zorvathsheet pay'!$C$4</definedName>"
    "</definedNames>",
    rId9=("calcChain", "calcChain.xml"),
)


@pytest.fixture(scope="module")
def book():
    return sanitize(BOOK, "pay.xlsx", rf"{PLANTED}|0?78-?05-?1120")


def cell(book, sheet, place):
    return find(book.parts[f"xl/worksheets/sheet{sheet}.xml"], f"//x:c[@r='{place}']")[0]


def test_a_value_is_found_and_hidden_in_every_place(book):
    expected = (
        "sheet shared column hiddenrow hiddensheet filter prompt list display header name table"
        " literal cached uncached equals format author comment box external pivot refresher"
    )
    assert book.places == set(expected.split())
    assert book.document.unread == []
    assert not any(b"78051120" in part or b"hashValue" in part for part in book.parts.values())
    assert_whole(book.parts)


def test_cells_come_as_they_are_shown_under_their_header(book):
    born, number = book.segment("1984-03-02"), book.segment("078-05-1120")
    assert (born.hint, born.role, born.lead) == ("Born", Role.CELL, "\t")
    assert (number.hint, number.where) == ("SSN", "Sheet Zorvathsheet pay")


@pytest.mark.parametrize(
    ("sheet", "place"), [(1, "A4"), (1, "C4"), (2, "A4"), (2, "A6"), (2, "A7")]
)
def test_a_replaced_cell_is_text(book, sheet, place):
    replaced = cell(book, sheet, place)
    assert replaced.get("t") == "inlineStr"
    assert replaced.find("{*}f") is None
    assert "[PII_PERSON_" in "".join(replaced.itertext())


def test_a_formula_that_cannot_stay_leaves_its_result(book):
    assert [child.text for child in cell(book, 2, "A3")] == ["3"]
    assert "".join(cell(book, 2, "A5").itertext()) == "fine"
    assert cell(book, 2, "A5").find("{*}f") is None


def test_formulas_follow_renamed_sheets_names_and_columns(book):
    sheet = find(book.parts["xl/workbook.xml"], "//x:sheet/@name")[0]
    (name,) = find(book.parts["xl/workbook.xml"], "//x:definedName/@name")
    assert sheet == "PII_PERSON_1 pay"
    assert cell(book, 2, "A1")[0].text == f"SUM('{sheet}'!C4:C5)+{name}"
    table = book.parts["xl/tables/table1.xml"]
    column = find(table, "//x:tableColumn/@name")[3]
    assert column == "".join(cell(book, 1, "D3").itertext()) == "[PII_PERSON_2] #1"
    assert (
        cell(book, 2, "A2")[0].text
        == f"SUM({find(table, '@displayName')[0]}['[PII_PERSON_2'] '#1])"
    )


def test_a_pivot_cache_declares_what_it_now_holds(book):
    cache = book.parts["xl/pivotCache/pivotCacheDefinition1.xml"]
    (items,) = find(cache, "//x:cacheField[@name='SSN']/x:sharedItems")
    assert dict(items.attrib) == {"count": "1"}
    assert find(cache, "//x:n") == []
    assert find(cache, "@saveData") == ["0"]


def test_sheet_names_stay_short_and_distinct():
    names = {f"Zorvath and Zorvath {letter * 11}": row(1, "x") for letter in "ab"}
    written = find(sanitize(xlsx(names), "a.xlsx").parts["xl/workbook.xml"], "//x:sheet/@name")
    assert written == ["PII_PERSON_1", "PII_PERSON_1_2"]


def test_cells_that_share_a_string_are_decided_one_by_one():
    shared = '<c t="s"><v>0</v></c>'
    strings = {"xl/sharedStrings.xml": xml("sst", "<si><t>Paris</t></si>")}
    data = xlsx({"Sheet1": row(1, shared, shared)}, strings)
    document = registry.read(data, "a.xlsx")
    copy = registry.write(data, document, Edits({1: [Replacement(0, 5, "[PII_PERSON_1]")]}))
    texts = [segment.text for segment in registry.read(copy, "a.xlsx").segments]
    assert texts == ["Sheet1", "[PII_PERSON_1]", "Paris"]
    assert b"Paris" in unzipped(copy)["xl/sharedStrings.xml"]


def test_a_number_format_that_spells_a_name_with_backslashes_is_examined():
    code = "0" + "".join(f"\\{letter}" for letter in " Zorvath")
    styles = xml("styleSheet", f'<numFmts><numFmt numFmtId="164" formatCode="{code}"/></numFmts>')
    book = xlsx({"Pay": row(1, "Sum")}, {"xl/styles.xml": styles}, rId9=("styles", "styles.xml"))
    assert b"0&quot; [PII_PERSON_1]&quot;" in sanitize(book, "a.xlsx").parts["xl/styles.xml"]
