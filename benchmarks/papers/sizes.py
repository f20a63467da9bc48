"""vec2int, tables 3 and 4: file sizes in MB, and their upper bound, at each precision.

The 300d sizes are worked out from the moduli and the vocabulary, not written. At a low precision
the CRT wastes room, because 300 moduli must be coprime and so can't all be small.
"""

import numpy as np

from wordmote.bundle import writer
from wordmote_export.precision import Sizes

from .setting import Setting, show

PAPER_50 = [53.66, 70.38, 89.86, 109.77, 129.76, 149.76, 169.76]
PAPER_BOUND = [53.76, 138.56, 90.16, 110.16, 130.16, 150.16, 170.16]
PAPER_300 = [362.33, 421.52, 522.91, 640.20, 759.98, 879.94, 999.94]


def run(setting: Setting) -> None:
    words, table = setting.table(50)
    word_bytes = sum(len(word.encode()) + 2 for word in words)  # with a space and a line feed

    def row(precision: int) -> list[object]:
        vectors = setting.written(writer.integer_parts(words, table, precision))
        moduli = vectors.bundle.array("moduli").astype(np.float64)
        as_text = word_bytes + len(words) * np.ceil(np.log10(moduli).sum())
        spans = np.ptp(writer.to_fixed(np.stack([table.min(0), table.max(0)]), precision), axis=0)
        return [
            precision,
            PAPER_50[precision - 1],
            PAPER_BOUND[precision - 1],
            f"{vectors.bundle.size / 1e6:.2f}",
            f"{as_text / 1e6:.2f}",
            vectors.bundle.tensor("integers").shape[1],
            int(np.ceil(np.ceil(np.log2(spans + 1)).sum() / 8)),
        ]

    header = ["φ", "Paper, 50d", "Paper's bound", "Ours, and our bound", "Our bound as text"]
    show([*header, "Bytes a word: CRT", "Packed bits"], map(row, range(1, 8)))

    words, table = setting.table(300)
    sizes = Sizes(words, table)
    show(
        ["φ", "Paper, 300d, 400,000 words", f"Ours, {len(words):,} words", "Bytes a word"],
        (
            [phi, paper, f"{sizes.file(phi) / 1e6:.2f}", sizes.width(phi)]
            for phi, paper in enumerate(PAPER_300, 1)
        ),
    )
