"""Plot-Adapter's Table 3: how V2's rescaling vectors start.

plot2api sweep --config table3:hdpy13=PATH[,recipe=tuned]
"""

from plot2api_jax.configs.sweeps.table2 import ablation

PUBLISHED = {
    ("uniform", "zeros"): 79.41,
    ("zeros", "uniform"): 78.61,
    ("uniform", "uniform"): 79.90,
    ("zeros", "zeros"): 75.44,
}


def get_config(hdpy13: str = "", recipe: str = "printed") -> dict:
    return ablation(3, ("down_start", "up_start"), PUBLISHED, hdpy13, recipe)
