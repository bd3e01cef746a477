"""Gives a member's log odds. Its score is rounded to 0 or 1 where they are large, and so cannot give them."""

from dataclasses import dataclass, replace

from tmvacv.events.table import Events
from tmvacv.jobs.job import Job, Outcome
from tmvacv.jobs.keys import job_key
from tmvacv.jobs.score import scorer
from tmvacv.jobs.transformation import transformed
from tmvacv.models.scorers.compiling import Mean
from tmvacv.models.scorers.network import Network


@dataclass(frozen=True, eq=False)
class LogOdds(Job):
    """Of every event, for a network or an SVM of two classes."""

    member: bytes
    transformation: bytes

    def key(self, events: Events) -> bytes:
        return job_key("LogOdds", events, self.member, self.transformation)

    def run(self, events: Events, threads: int) -> Outcome:
        from tmvacv.models.scorers.support_vectors import Machine  # loads numba

        x, whole = transformed(events, self.transformation), scorer(self.member)
        assert isinstance(whole, Mean)
        ((_, member),) = whole.members
        assert isinstance(member, Network | Machine)
        return Outcome(replace(member, last="linear")(x) if isinstance(member, Network) else member.decision(x))
