# Regenerate the SHPRR paper: `snakemake --cores 16`. config.yaml says what is run.

from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/workflow.rst"


include: "workflow/rules/hooks.smk"
include: "workflow/rules/common.smk"
include: "workflow/rules/warm.smk"
include: "workflow/rules/ownership.smk"
include: "workflow/rules/terminal.smk"
include: "workflow/rules/partial_report.smk"
include: "workflow/rules/planned.smk"
include: "workflow/rules/clusters.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/experiment_files.smk"
include: "workflow/rules/simulate.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/findings.smk"
include: "workflow/rules/targets.smk"


rule paper:
    """Every figure and table of the paper, and the report."""
    default_target: True
    input:
        lambda _: products_of("paper"),


rule synthetic:
    """The part of the paper that needs no download."""
    input:
        lambda _: products_of("synthetic"),


rule extended:
    """What goes beyond the paper."""
    input:
        lambda _: products_of("extended"),


rule arena:
    """Rank algorithms on every usable caption contest, and on generated ones."""
    input:
        lambda _: products_of("arena"),


rule data:
    """Every download and arm table, for compute nodes that have no network."""
    input:
        arm_tables(STUDY.members("paper") + STUDY.members("extended")),


# An experiment's name, such as figure2, is the target for its figure.
for experiment in STUDY.experiments.values():
    if workflow.is_rule(experiment.name):  # an environment may well be called "arms"
        continue

    rule:
        name:
            experiment.name
        input:
            multiext(f"figures/{experiment.picture}", ".png", ".pdf", ".tex"),


onsuccess:
    warn_of_blind_guesses()


onerror:
    warn_of_blind_guesses()
    fail_on_missing_downloads()
