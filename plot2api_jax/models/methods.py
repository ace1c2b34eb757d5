"""The tuning methods, by name."""

from plot2api_jax.models.adapters import PlotAdapterV1, PlotAdapterV2
from plot2api_jax.models.vit import Tuning

METHODS: dict[str, type[Tuning]] = {
    "linear": Tuning,
    "plot_adapter_v1": PlotAdapterV1,
    "plot_adapter_v2": PlotAdapterV2,
}
