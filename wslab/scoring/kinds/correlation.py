"""The workshop's second free-association task: correlation with the strength of association."""

from wslab.scoring.kinds.association import InParts
from wslab.scoring.kinds.rating import Rating


class Correlation(InParts, Rating):
    """Does similarity rise with the share of people who gave the response?"""

    columns = ("cue", "response", "strength")
    unless = ("type", "second")
    number_columns = ("strength",)
    gold_label = "share of people who gave the response"
