"""Small workbooks and Parquet files. A workbook's XML is spelled out, so a test can bend it."""

import io

import pytest

from tests.scoring.formats.samples import zipped

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
# The style 1 shows a date.
STYLES = '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>'


def cell(place, text):
    return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def sheet(rows, first=1):
    """Each cell is a text, or else XML in which {} stands for its place."""
    return "".join(
        f'<row r="{number}">'
        + "".join(
            one.format(f"{letter}{number}")
            if one.startswith("<c")
            else cell(f"{letter}{number}", one)
            for letter, one in zip("ABCDEF", row, strict=False)
            if one
        )
        + "</row>"
        for number, row in enumerate(rows, first)
    )


def workbook_parts(sheets, strings=(), hidden=(), settings=""):
    numbered = list(enumerate(sheets, 1))
    listing = "".join(
        f'<sheet name="{name}" r:id="r{n}" state="{"hidden" if name in hidden else "visible"}"/>'
        for n, name in numbered
    )
    relations = "".join(
        f'<Relationship Id="r{n}" Type="{RELATIONS}/worksheet" Target="worksheets/sheet{n}.xml"/>'
        for n, _ in numbered
    )
    shared = "".join(f"<si><t>{one}</t></si>" if one else "<si/>" for one in strings)
    return {
        "_rels/.rels": f'<Relationships><Relationship Id="r" Type="{RELATIONS}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONS}"><sheets>{listing}</sheets>{settings}'
        "</workbook>",
        "xl/_rels/workbook.xml.rels": f"<Relationships>{relations}</Relationships>",
        "xl/styles.xml": STYLES,
        "xl/sharedStrings.xml": f'<sst uniqueCount="{len(strings)}">{shared}</sst>',
        **{
            f"xl/worksheets/sheet{n}.xml": f"<worksheet><sheetData>{sheets[name]}</sheetData>"
            "</worksheet>"
            for n, name in numbered
        },
    }


def workbook(rows, **options):
    return zipped(workbook_parts({"Sheet": sheet(rows)}, **options))


def shared(index):
    return f'<c r="{{}}" t="s"><v>{index}</v></c>'


def number(value, style=0):
    return f'<c r="{{}}" s="{style}"><v>{value}</v></c>'


def shared_workbook_parts():
    """A test set with each kind of cell that Excel writes."""
    rows = [
        ("id", "source", "reference", "date"),
        (number(1), shared(0), shared(1), number(45000, style=1)),
        (number(2), "c d", '<c r="{}" t="str"><f>B3</f><v>c d</v></c>'),
    ]
    return workbook_parts({"Sheet": sheet(rows)}, ["a b", "e f"])


def parquet(columns, **options):
    """Skip the test unless the extra is installed."""
    reason = "needs deadheat[parquet]"
    table = pytest.importorskip("pyarrow", reason=reason).table(columns)
    data = io.BytesIO()
    pytest.importorskip("pyarrow.parquet", reason=reason).write_table(table, data, **options)
    return data.getvalue()
