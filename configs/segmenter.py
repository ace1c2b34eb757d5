"""Trains the segmenter, which marks where a chart's parts are, from scratch on generated pictures.

    plot2api --config segmenter --workdir W

A stopped run resumes, also with other `data`, `train.steps`, `train.rate` or `train.decay`.
"""

from ml_collections import ConfigDict


def get_config() -> ConfigDict:
    config = ConfigDict()
    config.task = "segmenter"
    config.seed = 0
    config.start = ""  # a segmenter's folder to start from; its shape replaces the one below

    config.model = model = ConfigDict()
    model.widths = (32, 64, 96, 160)  # channels at 4, 8, 16 and 32 pixels to a cell
    model.down = (1, 1, 2, 2)  # blocks at each level; those of the last attend to the whole picture too
    model.up = (0, 1, 2)  # blocks at each level on the way back
    model.head = 48  # channels of the last convolution

    config.data = data = ConfigDict()
    # A source is {"style": chart, plate, sketch or ggplot, "count": N, "seed": S}. What the cache lacks is drawn first.
    counts = {"chart": 7000, "sketch": 3500, "ggplot": 300}
    data.train = tuple({"style": style, "count": count, "seed": 1} for style, count in counts.items())
    data.train += ({"style": "plate", "count": 1500, "seed": 3},) * 2  # twice, as their marks are rare in the rest
    data.validation = ({"style": "chart", "count": 100, "seed": 2}, {"style": "sketch", "count": 30, "seed": 2})
    data.workers = 1  # processes that draw, and threads that read

    config.train = train = ConfigDict()
    train.steps = 8400
    train.batch = 4
    train.rate = 2e-3  # Muon's for the hidden kernels, and Adam's for the rest
    train.warmup_steps = 100
    train.decay = 0.63  # the last share of the steps, over which the rate falls to zero
    train.weight_decay = 0.05
    train.clip = 1.0  # the largest gradient norm; 0 for no limit
    train.sigmoid_weight = 5.0  # of the cross-entropy of each cell
    train.dice_weight = 1.0  # of the Dice loss, in which a thin part counts as much as a large one
    train.average = 0.0  # the decay of a moving average of the weights, which is then what is validated and kept
    train.validation_pictures = 48
    train.save_seconds = 300.0  # the longest time between checkpoints; each is validated and written for use
    train.devices = 0  # the most devices to use; 0 for all
    return config
