"""Every key of a config, with its default. The other files change what they need."""

from ml_collections import ConfigDict


def get_config() -> ConfigDict:
    config = ConfigDict()
    config.seed = 0
    config.start = ""  # an adapter to start from: python, r, a folder or hf://owner/name
    config.catalogue = "auto"  # matplotlib, ggplot2, a folder, none, or auto to go by the labels
    config.notes = ""  # a paragraph for the adapter's card

    config.model = model = ConfigDict()
    model.backbone = "siglip"  # siglip, in21k, mae, small, or a folder
    model.blocks = 9  # blocks kept; 0 keeps all
    model.image_size = 224
    model.trim = True  # cut plain margins off before resizing
    model.mean = (0.5, 0.5, 0.5)
    model.std = (0.5, 0.5, 0.5)
    model.method = "plot_adapter_v2"
    model.size = 64  # the adapter's width, D'
    model.first_block = -1  # the first tuned block, from 0; negative counts from the end
    model.options = ConfigDict({"scale": 1.0, "dropout": 0.1, "normed_input": True})
    model.head = "attention"  # cls, mean or attention
    model.head_size = 256
    model.head_dropout = 0.2

    config.data = data = ConfigDict()
    # A source is {"folder": path}, {"dataset": name, "source": path} or {"generate": {language, style, count, seed}}.
    # It may have "only" (a seeded subset of so many pictures) and "labels_in" (python or r: its labels' language).
    # In training it may also have "repeat" (passes in an epoch) and "validation" (its own share, which may be 0).
    data.train = ()
    data.test = ()
    data.validation = 0.12  # the share of each training source that picks the checkpoint and the thresholds
    data.flip = False
    data.erase = 0.0  # the chance of random erasing
    data.balance = 0.0  # from 0 to 1: how far rare classes are repeated towards the share of common ones
    data.cache_features = True  # run the fixed blocks once; needs flip and erase off

    config.train = train = ConfigDict()
    train.epochs = 8.0
    train.min_steps = 400  # small data sets get more epochs
    train.batch = 32
    train.micro_batch = 0  # pictures in memory at once; 0 picks by the kind of device
    train.loss = "sigmoid"  # sigmoid, focal or balanced_softmax
    train.optimiser = "adam"  # adam, or sgd with momentum 0.9; weight decay is decoupled in both
    train.rate = 1e-3
    train.tuning_rate = 3e-3  # for all but the head
    train.warmup = 0.05  # a share of the steps; a cosine decay follows
    train.weight_decay = 0.05
    train.clip = 1.0  # the largest gradient norm; 0 for no limit
    train.average = 0.0  # the decay of a moving average of the weights, which is then what is validated and kept
    train.prior_bias = True  # start the head's bias at each class's log-odds
    train.softmax_weight = 0.0  # adds a loss that ranks each picture's labels first
    train.calibrate = True  # fit scores and thresholds on validation data
    train.evaluations = 8  # validation passes, evenly spaced
    train.save_seconds = 120.0  # the longest time between checkpoints
    train.dtype = "float32"  # or bfloat16, for the backbone: faster on a GPU, or on a CPU that has it
    train.devices = 0  # the most devices to use; 0 for all
    train.shard = False  # split weights and optimiser state between the devices, for full tuning
    train.remat = False  # compute activations again in the backward pass, to save memory
    return config
