# The jobs that run on this machine start from a warm process, if their script has several.

from collections import Counter

from snakemake.scheduling.job_scheduler import JobScheduler

from shprr.study.handover import FOLDER
from shprr.study.warm import keeping_warm

os.environ.pop(FOLDER, None)  # or a cluster's job could leave its allocation


@around(JobScheduler, "schedule")
def schedule_warm(schedule, scheduler):
    if workflow.dryrun or workflow.touch or not workflow.is_main_process:
        return schedule(scheduler)
    here = (job for job in workflow.dag.needrun_jobs() if workflow.local_exec or job.is_local)
    commands = "\n".join(job.rule.shellcmd or "" for job in here)
    jobs = Counter(re.findall(r'launch\.py" (\w+)', commands))
    with keeping_warm(PROJECT / "scripts/keep_warm.py", [x for x in jobs if jobs[x] > 1]):
        return schedule(scheduler)
