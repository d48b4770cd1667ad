"""What a comparison found, and its files."""

import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from aligner.export.folder import OutputFolder
from aligner.export.selection import plain

FORMAT_VERSION = 1
_TABLES = ("scores", "errors", "corpus")
FILES = (*(f"{name}.parquet" for name in _TABLES), "errors.txt", "scores.png")


@dataclass(frozen=True)
class Comparison:
    # A row for each trial of each scorer.
    scores: pl.DataFrame
    # A row for each gold link that a trial missed.
    errors: pl.DataFrame
    # A row for each side of each pair.
    corpus: pl.DataFrame
    # Between the gold and the second annotation, if one was given.
    kappa: float | None
    usage: Counter[str]

    def write(self, folder: str) -> None:
        metadata = {"aligner_comparison_format": str(FORMAT_VERSION)}
        contents = {"scores.png": self._plot()}
        for name in _TABLES:
            buffer = io.BytesIO()
            getattr(self, name).write_parquet(buffer, metadata=metadata)
            contents[f"{name}.parquet"] = buffer.getvalue()
        contents["errors.txt"] = "".join(f"{plain(line)}\n" for line in self._listing()).encode()
        with OutputFolder(folder, "compare") as output:
            output.write(contents)

    def _listing(self) -> Iterator[str]:
        for labels, errors in self.errors.group_by(
            "trial", "scorer", "window", maintain_order=True
        ):
            for (kind,), rows in errors.sort("kind").group_by("kind", maintain_order=True):
                yield from (f"== {', '.join(filter(None, labels))}: {kind} ({len(rows)})", "")
                for row in rows.iter_rows(named=True):
                    yield f"pair    {row['pair']}"
                    yield f"gold    {row['source_text']}  <=>  {row['gold_text']}"
                    yield f"found   {row['found_source_text']}  <=>  {row['found_target_text']}"
                    yield ""

    def _plot(self) -> bytes:
        from matplotlib.figure import Figure

        scores = self.scores.filter(pl.col("error").is_null()).with_columns(
            label=pl.concat_str("trial", "scorer", separator=": ").str.replace_all(r"\$", "")
        )
        labels = scores["label"].unique(maintain_order=True).to_list()
        figure = Figure(figsize=(8, 1.4 + 0.24 * len(labels)), layout="constrained")
        axes = figure.subplots()
        for window, marker, shift, legend in (
            ("index", "s", -0.15, "window on the index"),
            ("text", "o", 0.15, "window on the text"),
            (None, "D", 0, "no window"),
        ):
            rows = scores.filter(pl.col("window").eq_missing(window))
            places = [labels.index(label) + shift for label in rows["label"]]
            (dots,) = axes.plot(rows["strict_f1"], places, marker, markersize=5, label=legend)
            low, high = (rows[f"strict_f1_{end}"].to_numpy() for end in ("low", "high"))
            axes.hlines(places, low, high, color=dots.get_color(), alpha=0.4)
        axes.set_yticks(range(len(labels)), labels)
        axes.set(xlim=(0, 1.01), ylim=(len(labels), -1), xlabel="strict F1, with its 95% interval")
        axes.grid(alpha=0.3)
        figure.legend(loc="outside upper center", ncols=3, frameon=False)
        buffer = io.BytesIO()
        figure.savefig(buffer, format="png", dpi=120)
        return buffer.getvalue()
