"""One self-contained HTML page, with its plots inside it.

A report is a Jinja template in this folder that extends `page.html` and fills the block `body`.
Every value is escaped, so users' text stays text.
"""

import base64
import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from wordmote.output import replacing

_STYLE: dict[Any, object] = {
    "axes.prop_cycle": cycler(color=["#2563a8", "#d9730d", "#2f8f6b", "#a4478f", "#6b7280"]),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e5e7eb",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "wordmote",  # the same report gives the same bytes
}


def plot(description: str, draw: Callable[[Axes], object]) -> Markup:
    """A captioned figure for a template: `draw` is given the axes to draw on."""
    svg = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text
        figure = Figure(figsize=(5.0, 3.4), layout="constrained")
        draw(figure.subplots())
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return Markup(
        '<figure><img alt="{0}" src="data:image/svg+xml;base64,{1}">'
        "<figcaption>{0}</figcaption></figure>"
    ).format(description, base64.b64encode(svg.getvalue()).decode())


def write(path: str | Path, template: str, title: str, **values: object) -> None:
    """Fill `template` with `values`, and write the page to `path`."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    page = environment.get_template(template).render(title=title, **values)
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))
