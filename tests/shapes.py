"""The checker behind jaxtyping's import hook. It checks shapes and dtypes; other annotations are mypy's job.

The hook reads annotations as each function is defined, so the checked packages quote their forward references.
"""

import typing

from beartype import beartype
from jaxtyping import AbstractArray

CHECKED = ["plot2api_jax.evaluation", "plot2api_jax.models", "plot2api_jax.training"]


def has_shape(hint):
    return (isinstance(hint, type) and issubclass(hint, AbstractArray)) or any(map(has_shape, typing.get_args(hint)))


def check(function):
    function.__annotations__ = {name: hint for name, hint in function.__annotations__.items() if has_shape(hint)}
    return beartype(function)
