# Public files, then arm tables. These run on the login node, which has the network.

from shprr.files import sha256
from shprr.sources.environments import identity, raw_file, reading_code
from shprr.study.raw_files import raw_path, users_checksum
from shprr.study.study import locate

SOURCES = {name: identity(entry) for name, entry in config["environments"].items()}
SOURCE_OF_FILE = {raw_file(each).name: each for each in SOURCES.values() if raw_file(each)}
# The file that each environment's arms are read from. A synthetic family has none.
READ_FROM = {
    name: locate(each["file"], STUDY.start) if "file" in each else raw_path(each, STUDY.mirror)
    for name, each in SOURCES.items()
}

# As params, these would fetch a file again whenever the mirror is left out or a filter changes.
os.environ.update(SHPRR_FETCH=json.dumps({"mirror": STUDY.mirror, "sources": SOURCE_OF_FILE}))


include: "data_lookups.smk"


rule fetch:
    """Download a file, or copy it from the mirror. `update` keeps it through a forced rerun."""
    output:
        update("data/downloads/{origin}/{name}"),
    log:
        "logs/fetch/{name}.{origin}.log",
    wildcard_constraints:
        name=one_of(SOURCE_OF_FILE),
    priority: FIRST
    localrule: True
    conda:
        CONDA
    shell:
        script("fetch_raw", "{output:q}", job=False, logged=">>")


rule arms:
    """Read an environment's source into its arm table."""
    input:
        raw=lambda wildcards: READ_FROM[wildcards.environment] or [],
        records=RECORDS,
    output:
        "data/arms/{environment}.parquet",
    log:
        "logs/arms/{environment}.log",
    priority: FIRST
    localrule: True
    conda:
        CONDA
    params:
        job=lambda wildcards: json.dumps(SOURCES[wildcards.environment]),
        # A user's file may be replaced by an older one, which its time would not show.
        contents=lambda wildcards: users_checksum(READ_FROM[wildcards.environment]),
        code=lambda wildcards: reading_code(SOURCES[wildcards.environment]),
        script=sha256(PROJECT / "scripts" / "make_arms.py"),
    shell:
        script("make_arms", "{output:q} {input.raw:q}", logged=">>")
