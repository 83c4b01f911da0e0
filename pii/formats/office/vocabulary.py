"""What the attributes and texts of office XML mean. Anything not listed here is examined too.

An entry is `element@attribute`, `@attribute` for any element, or `element` for its text. Names
are without their namespaces.
"""

from enum import Enum, auto


class Kind(Enum):
    UNKNOWN = auto()  # examined, unless it has the shape of a setting
    FOREIGN = auto()  # of no office schema: examined, with its name as the hint
    SETTING = auto()  # geometry and the like, or dealt with elsewhere
    TEXT = auto()
    VALUE = auto()  # text, or a number that may be an id
    LABEL = auto()  # a name that programs choose, and people may
    TITLE = auto()  # the same, where people often do: of a picture, a shape or a view
    PERSON = auto()
    ACCOUNT = auto()
    COMPANY = auto()
    STYLE = auto()  # an identifier that others refer to
    NAME = auto()  # the same, and chosen by a person
    SHEET = auto()
    FORMULA = auto()
    FIELD = auto()
    LINK = auto()
    NUMBER_FORMAT = auto()
    PAGE_HEADER = auto()
    LIST_LABEL = auto()


def _table(entries: dict[Kind, str]) -> dict[str, Kind]:
    return {entry: kind for kind, text in entries.items() for entry in text.split()}


OFFICE_OPEN_XML = _table(
    {
        Kind.SETTING: """
            Default@ContentType Default@Extension Override@ContentType Override@PartName
            Relationship@Target Relationship@TargetMode Relationship@Id tableColumn@name
            c@r c@s c@t row@r row@spans lang@val lang@eastAsia themeFontLang@eastAsia @characterSet
            created@type modified@type language
            @Ignorable @Requires @fmla @path @adj @eqn @formulas @connectlocs @connectangles
            @textboxrect @coordsize @coordorigin @wrapcoords @limo @spid @shapeId @ObjectID
            @DrawAspect @ObjectType @ProgID @progId @Type @fillcolor @strokecolor @color2 @inset
            shape@style rect@style roundrect@style oval@style line@style group@style textbox@style
            div@style textpath@style shape@type shapetype@id line@from line@to h@position
            h@xrange h@yrange @script font@typeface lsdException@name compatSetting@name
            gd@name @panose ext@uri graphicData@uri compatSetting@uri @nameLen @bwMode
            @presName @presStyleLbl @loTypeId @qsTypeId @csTypeId @uniqueId styleLbl@name
            layoutNode@name forEach@name choose@name if@name else@name @forName @refForName
            @styleLbl @ptType @axis @st @cnt @step @hideLastTrans feature@name metadataType@name
            @providerId @appName @filterPrivacy geography@attribution
            Anchor attrName strVal@val AppVersion @sqref sqref AutoFill MoveWithCells SizeWithCells
            TextHAlign TextVAlign tav@fmla animMotion@path animEffect@filter @prstName
        """,
        Kind.TEXT: """
            @descr @title @tooltip @display @alt @caption @prompt @promptTitle @error @errorTitle
            @displayText @comment @description @text @string @totalsRowLabel @altText
            @altTextSummary @dataCaption @grandTotalCaption @rowHeaderCaption @colHeaderCaption
            @command @connection alias@val helpText@val statusText@val tblCaption@val
            tblDescription@val listEntry@val cacheField@name dataField@name pivotField@name
            section@name custShow@name scenario@name item@n title subject description keywords
            category contentStatus text @suggestedsigner2 @suggestedsigneremail @signinginstructions
            description@val mailSubject@val query@val connectString@val udl@val table@val
            @subtotalCaption s@c i@c
        """,
        Kind.VALUE: """
            s@v n@v d@v v lpwstr lpstr bstr i4 i8 r8 filetime docVar@val default@val tag@val
            listItem@value filter@val customFilter@val inputCells@val attr@val identifier
            i@n @stringValue1 @stringValue2 property@value
        """,
        Kind.LABEL: """
            Application @name @typeface @ascii @hAnsi @eastAsia @cs name@val rFont@val altName@val
        """,
        Kind.TITLE: """
            docPr@name cNvPr@name oleObj@name bmk@name customWorkbookView@name namedSheetView@name
            connection@name protectedRange@name shape@id rect@id roundrect@id oval@id line@id
            group@id @ShapeID
        """,
        Kind.PERSON: """
            @author @initials @refreshedBy @userName @lastModifiedBy person@displayName
            cmAuthor@name author@name scenario@user creator lastModifiedBy Manager author
            @suggestedsigner
        """,
        Kind.ACCOUNT: "@userId permStart@ed",
        Kind.COMPANY: "Company",
        Kind.STYLE: """
            @styleId pStyle@val rStyle@val tblStyle@val basedOn@val next@val link@val
            numStyleLink@val styleLink@val clickAndTypeStyle@val defaultTableStyle@val
            cellStyle@name @dataCellStyle @headerRowCellStyle @totalsRowCellStyle @codeName
            tableStyle@name tableStyleInfo@name pivotTableStyleInfo@name @defaultTableStyle
            @defaultPivotStyle
        """,
        Kind.NAME: """
            bookmarkStart@name hyperlink@anchor definedName@name table@name table@displayName
            worksheetSource@name slicerCacheDefinition@name slicer@cache
            timelineCacheDefinition@name timeline@cache
        """,
        Kind.SHEET: "sheet@name sheetName@val @sheet",
        Kind.FORMULA: """
            f formula formula1 formula2 definedName calculatedColumnFormula totalsRowFormula
            hyperlink@location @refersTo @fmlaLink @fmlaRange @textlink @formula FmlaLink FmlaRange
        """,
        Kind.FIELD: "@instr",
        Kind.LINK: """
            @href @url @invalidUrl @sourceFile @destinationFile @odcFile HyperlinkBase Template
        """,
        Kind.NUMBER_FORMAT: "@formatCode formatCode",
        Kind.PAGE_HEADER: "oddHeader oddFooter evenHeader evenFooter firstHeader firstFooter",
        Kind.LIST_LABEL: "lvlText@val",
    }
)
OPENDOCUMENT = _table(
    {
        Kind.SETTING: """
            @full-path @media-type @d @points @viewBox @transform @enhanced-path @text-areas
            @glue-points @modifiers @handle-position equation@formula equation@name @clip @panose-1
            @border @border-top @border-bottom @border-left @border-right @border-line-width
            @shadow @text-position @num-format @bullet-char
            @rfc-language-tag @control-implementation config-item@name
            config-item-set@name editing-duration @time-value @duration @filter-name @class
            table-cell@value table-cell@date-value table-cell@formula covered-table-cell@value
            covered-table-cell@date-value covered-table-cell@formula @mime-type @id @change-id
            @continue-list @property-name @print @rel-width @rel-height
            @sub-view-size @vrp @vpn @vup @direction @line-skew
        """,
        Kind.TEXT: """
            @title @label @description @current-value @alternative-text @key1 @key2 title desc
            subject description keyword
        """,
        Kind.VALUE: "@string-value @value @date-value user-defined",
        Kind.LABEL: "@display-name @font-family @font-family-asian @font-family-complex @name",
        Kind.TITLE: "frame@name custom-shape@name g@name page@name section@name",
        Kind.PERSON: """
            creator initial-creator printed-by creator-initials sender-initials @author
        """,
        Kind.STYLE: """
            style@name font-face@name master-page@name page-layout@name list-style@name
            outline-style@name number-style@name date-style@name time-style@name text-style@name
            currency-style@name percentage-style@name boolean-style@name fill-image@name
            gradient@name marker@name presentation-page-layout@name @master-page-name
            @page-layout-name @font-name @font-name-asian @font-name-complex @fill-image-name
            @fill-gradient-name @marker-start @marker-end @presentation-page-layout-name
        """,
        Kind.NAME: """
            bookmark@name bookmark-start@name bookmark-end@name bookmark-ref@ref-name
            reference-mark@name reference-mark-start@name reference-mark-end@name
            reference-ref@ref-name named-range@name named-expression@name database-range@name
        """,
        Kind.SHEET: "table@name",
        Kind.FORMULA: """
            @formula @expression @condition @cell-range-address @base-cell-address @print-ranges
            @target-range-address @values-cell-range-address @label-cell-address @end-cell-address
            @notify-on-update-of-ranges @cell-range @buttons condition@value @linked-cell
        """,
        Kind.LINK: "@href",
        Kind.LIST_LABEL: "@num-prefix @num-suffix @list-format @num-list-format",
    }
)
