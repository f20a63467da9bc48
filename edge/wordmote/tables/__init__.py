"""One streaming reader for users' tables: CSV, TSV, JSON, fastText lines, xlsx and plain lines."""

from ..reading import Choice, Question, Reading
from .header import Column, label_column, text_column
from .rows import Fault, Row
from .table import Batch, Table, open_table

__all__ = [
    "Batch",
    "Choice",
    "Column",
    "Fault",
    "Question",
    "Reading",
    "Row",
    "Table",
    "label_column",
    "open_table",
    "text_column",
]
