"""The kinds of task, one module each."""

from wslab.scoring.kinds import (
    analogy,
    categories,
    choice,
    clustering,
    comparison,
    correlation,
    discrimination,
    pool,
    prediction,
    properties,
    rating,
)

# A table is of the first kind that accepts its columns.
KINDS = {
    kind.name: kind
    for kind in (
        rating.Rating(),
        choice.Choice(),
        comparison.Comparison(),
        pool.Pool(),
        clustering.Clustering(),
        categories.Categories(),
        discrimination.Discrimination(),
        correlation.Correlation(),
        prediction.Prediction(),
        properties.Properties(),
        analogy.Analogy(),
    )
}
