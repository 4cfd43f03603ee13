"""The course's figures and tables."""

from helpers.plots.output import figure, panels, table
from helpers.plots.plane import boundary, budget, classes, cost_contours
from helpers.plots.style import BLUE, YELLOW, draw, dress, guide, scores, short, span
from helpers.plots.views import bars, decomposition, errors, fit, many_fits, paths, validation, weights
