"""The kinds of task, one module each."""

from wslab.scoring.kinds.analogy import Analogy
from wslab.scoring.kinds.categories import Categories
from wslab.scoring.kinds.choice import Choice
from wslab.scoring.kinds.clustering import Clustering
from wslab.scoring.kinds.comparison import Comparison
from wslab.scoring.kinds.correlation import Correlation
from wslab.scoring.kinds.discrimination import Discrimination
from wslab.scoring.kinds.kind import Kind
from wslab.scoring.kinds.pool import Pool
from wslab.scoring.kinds.prediction import Prediction
from wslab.scoring.kinds.properties import Properties
from wslab.scoring.kinds.rating import Rating

# A table is of the first kind that accepts its columns.
ORDER = (
    Rating, Choice, Comparison, Pool, Clustering, Categories, Discrimination, Correlation,
    Prediction, Properties, Analogy,
)  # fmt: skip
KINDS: dict[str, Kind] = {kind().name: kind() for kind in ORDER}
