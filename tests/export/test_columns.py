"""What follows from the one declaration of a column."""

from typing import Annotated

from msgspec import Struct

from scrape_yp.export.rows import COLUMNS
from scrape_yp.leads.columns import Column, Kind, declared, in_order
from scrape_yp.leads.company import COMPANY_COLUMNS, COMPANY_FIELDS, Finding
from scrape_yp.leads.lead import Lead


class Shop(Struct):
    name: str
    opened: Annotated[float | None, Column(Kind.TIME, after="size")]
    tags: tuple[str, ...]
    is_open: bool | None

    @property
    def size(self) -> Annotated[int, Column(width=9, after="name")]:
        return len(self.tags)

    @property
    def is_no_column(self) -> bool:
        return True


def test_fields_and_annotated_properties_are_columns_in_the_order_that_they_ask_for():
    columns = declared(Shop)
    assert [(name, columns[name].holds) for name in in_order(columns)] == [
        ("name", str), ("size", int), ("opened", float), ("tags", tuple), ("is_open", bool),
    ]  # fmt: skip
    assert (columns["opened"].kind, columns["size"].width) == (Kind.TIME, 9)


def test_no_declaration_misspells_another_field():
    assert sorted(COLUMNS) == sorted({*COMPANY_FIELDS, *declared(Lead)} - {"company"})
    assert tuple(COMPANY_COLUMNS) == COMPANY_FIELDS
    for column in COMPANY_COLUMNS.values():
        assert column.goes_with in (None, *COMPANY_FIELDS)
        assert column.from_visit in (None, *Finding.__struct_fields__)
