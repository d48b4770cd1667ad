"""What the weights inside the package are fitted for, and on which sets of the reference data."""

from aligner.settings.sections import Model

USUAL_LAYERS = 6
MODELS = Model(layers=USUAL_LAYERS), Model(layers=2), Model(scorer="minilm", layers=8)

# No set here forbids commercial use.
PROJECTION_SETS, PROJECTION_BEADS = ("deplain", "far", "mac", "textberg", "transread"), 600
SETS = (*PROJECTION_SETS, "ablit", "aesop", "argrewrite", "unknown")
INCOMPLETE = ("aesop",)
