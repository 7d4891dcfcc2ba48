# Compile each policy once, then run a job for each algorithm, environment and range of seeds.

from shprr.study.planned import reads_stamp
from shprr.study.resources import COMPILING
from shprr.study.shard import described
from shprr.study.shard_job import ShardJob

# Any of a policy's algorithms will do to compile it.
POLICIES = {algorithm.policy.slug: algorithm for algorithm in STUDY.algorithms.values()}
STAMPS = {slug: reads_stamp(slug, renew=workflow.is_main_process) for slug in POLICIES}


rule compile:
    """Fill the cache of compiled code, so that the shards need not each compile."""
    input:
        lambda wildcards: STAMPS[wildcards.policy],
    output:
        "results/compiled/{policy}.{feedback,pulls|rounds}",
    log:
        "logs/compile/{policy}.{feedback}.log",
    priority: FIRST
    conda:
        CONDA
    resources:
        **asking(lambda _: COMPILING),
    params:
        code=lambda wildcards: POLICIES[wildcards.policy].policy.fingerprint,
        # Taking `output` keeps the choice of algorithm from being tracked.
        job=lambda wildcards, output: json.dumps(
            {
                "algorithm": described(POLICIES[wildcards.policy]),
                "rounds": wildcards.feedback == "rounds",
            }
        ),
    shell:
        script("compile_policy", "{output:q} {input:q}")


rule simulate:
    """Run one algorithm in one environment, in all its settings, on a range of seeds."""
    input:
        arms="data/arms/{environment}.parquet",
        compiled=lambda wildcards: ShardJob.of(STUDY, wildcards).compiled,
    output:
        r"results/shards/{tier}/{environment}/{algorithm}/{first,\d+}-{last,\d+}.npz",
    log:
        "logs/simulate/{tier}/{environment}/{algorithm}/{first}-{last}.log",
    priority: lambda wildcards: round(1000 * cost_of_shard(wildcards).seconds)
    conda:
        CONDA
    resources:
        **asking(cost_of_shard),
    params:
        job=lambda wildcards: json.dumps(ShardJob.of(STUDY, wildcards).arguments()),
        # Taking `output` keeps this from being tracked, so more seeds rerun no shard.
        seeds=lambda wildcards, output: ShardJob.of(STUDY, wildcards).seeds_in_all,
        code=script_code("simulate_shard"),
    shell:
        script(
            "simulate_shard", "{input.arms:q} {output:q}", variables="SHPRR_SEEDS={params.seeds}"
        )
