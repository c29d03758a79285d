"""Count-based word spaces: count, weight, reduce, compare, cluster and score."""

import lazy_loader

# __init__.pyi lists the names. A program waits only for the libraries that it uses.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
