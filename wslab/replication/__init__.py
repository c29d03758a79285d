"""A paper's printed figures, and the tests of its claims on our corpus: see docs/scoring.md."""

from wslab.replication.claim import Claim
from wslab.replication.evidence import Evidence, Trials
from wslab.replication.table import claims_table, published, verdicts
from wslab.scoring.stats.estimate import Estimate

__all__ = ["Claim", "Estimate", "Evidence", "Trials", "claims_table", "published", "verdicts"]
