"""Draw an experiment's figure from its tables, and write them as LaTeX."""

from pathlib import Path

from shprr.exhibits.support.make import figure_of, write_latex
from shprr.figures.save import save_figure
from shprr.study.figure_reads import record_figure_reads
from shprr.tables import ExperimentTables


def main(description: Path, png: Path, pdf: Path, tex: Path) -> None:
    experiment = ExperimentTables(description.parent)
    save_figure(figure_of(experiment), png, pdf)
    write_latex(experiment, tex)
    record_figure_reads()


def warm_up() -> None:
    import pyarrow.parquet  # noqa: F401
    from matplotlib.backends import backend_agg, backend_pdf  # noqa: F401
