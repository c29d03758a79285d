"""Plots and widgets: ``from wslab import ui``.

Every plot returns a figure that shows itself in a notebook. All but `plot_standings` take
``title=``, and ``ax=`` to draw into one panel of a larger `figure`. `panel` puts controls on any
function that returns plots and tables.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
