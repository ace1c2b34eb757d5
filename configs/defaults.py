"""Every key of a config, with its default. The other files change what they need."""

from ml_collections import ConfigDict


def get_config() -> ConfigDict:
    config = ConfigDict()
    config.seed = 0  # decides the split, the first weights, the order, augmentation and dropout
    config.start = ""  # an adapter to start from: python, r, a folder or hf://owner/name
    config.catalogue = "auto"  # matplotlib, ggplot2, a folder, none, or auto to go by the labels
    config.notes = ""  # a paragraph for the adapter's card

    config.model = model = ConfigDict()
    model.backbone = "siglip"  # siglip, in21k, mae, small, a ViT's folder, or one of spgnn.py's networks
    model.blocks = 9  # blocks kept; 0 keeps all
    model.image_size = 224  # the side of the square that pictures are resized to
    model.trim = True  # cut plain margins off before resizing
    model.mean = (0.5, 0.5, 0.5)
    model.std = (0.5, 0.5, 0.5)
    model.method = "plot_adapter_v2"  # or plot_adapter_v1, adaptformer, vpt, linear, full or spgnn
    model.size = 64  # the adapter's width, D', or VPT's number of prompts
    model.first_block = -1  # the first tuned block, from 0; negative counts from the end
    model.options = ConfigDict({"scale": 1.0, "dropout": 0.1, "normed_input": True})
    model.head = "attention"  # cls, mean or attention
    model.head_size = 256  # the attention head's width
    model.head_dropout = 0.2

    config.data = data = ConfigDict()
    # A source is {"folder": path}, {"dataset": name, "source": path} or {"generate": {language, style, count, seed}}.
    # It may have "only" (a seeded subset of so many pictures) and "labels_in" (python or r: its labels' language).
    # In training it may also have "repeat" (passes in an epoch) and "validation" (its own share, which may be 0).
    data.train = ()
    data.test = ()
    data.validation = 0.12  # the share of each training source that picks the checkpoint and the thresholds
    data.non_plots = 120  # generated and added if `start` turns non-plots away and the data has too few; 0 adds none
    data.flip = False  # flip half the pictures left to right
    data.erase = 0.0  # the chance of random erasing
    data.balance = 0.0  # from 0 to 1: how far rare classes are repeated towards the share of common ones
    data.cache_features = True  # run the fixed blocks once; needs flip and erase off

    config.train = train = ConfigDict()
    train.epochs = 8.0  # passes over the data, repeats included
    train.min_steps = 400  # small data sets get more epochs
    train.patience = 0  # stop those added epochs after so many validations without a gain; 0 never stops
    train.grow = 0  # keep the weights of `start` as they are, and train so many added units of its head
    train.batch = 32  # pictures in a step, over all devices
    train.micro_batch = 0  # pictures in memory at once; 0 picks by the kind of device
    train.loss = "sigmoid"  # sigmoid, focal or balanced_softmax
    train.optimiser = "adam"  # adam, or sgd with momentum 0.9; weight decay is decoupled in both
    train.rate = 1e-3  # the head's peak learning rate
    train.tuning_rate = 3e-3  # for all but the head
    train.warmup = 0.05  # a share of the steps; the schedule follows
    train.schedule = "cosine"  # a decay to zero, or constant
    train.weight_decay = 0.05  # on kernels only
    train.clip = 1.0  # the largest gradient norm; 0 for no limit
    train.average = 0.0  # the decay of a moving average of the weights, which is then what is validated and kept
    train.prior_bias = True  # start the head's bias at each class's log-odds
    train.softmax_weight = 0.0  # adds a loss that ranks each picture's labels first
    train.calibrate = True  # fit scores and thresholds on validation data
    train.thresholds = "f1"  # for each API's best F1; or exact, for the most wholly right answers, with a floor
    train.evaluations = 8  # validation passes, evenly spaced
    train.select = "blend"  # what picks the best checkpoint: a blend of mAP, top-1 and loss; or map
    train.save_seconds = 120.0  # the longest time between checkpoints
    train.dtype = "float32"  # or bfloat16, for the backbone: faster on a GPU, or on a CPU that has it
    train.devices = 0  # the most devices to use; 0 for all
    train.shard = False  # split weights and optimiser state between the devices, for full tuning
    train.remat = False  # compute activations again in the backward pass, to save memory
    return config
