"""A Vision Transformer with two places where a tuning method can plug in."""

import math
from collections.abc import Callable
from typing import Any, ClassVar

import flax.linen as nn
import jax
import jax.numpy as jnp
from einops import rearrange
from jaxtyping import Array, Float

from plot2api_jax.models.backbones import Architecture
from plot2api_jax.models.dense import dense

Tokens = Float[Array, "batch tokens width"]
Kept = Float[Array, "batch kept width"]  # the first few tokens
Heads = Float[Array, "batch tokens heads size"]


class Tuning(nn.Module):
    """What a tuning method may override. Its other fields are the keys of `model.options`."""

    architecture: Architecture
    blocks: int
    first_block: int  # blocks below this one are left alone
    size: int

    # Regular expressions for the parameter paths that are trained, beside the head's.
    trainable: ClassVar[tuple[str, ...]] = ("tuning/.*",)

    @property
    def adapted(self) -> range:
        """The blocks for which the two hooks are called."""
        return range(self.first_block, self.blocks)

    @property
    def fixed_blocks(self) -> int:
        """How many blocks' attention and MLP see no trained weight, and so need no backward pass."""
        return self.first_block

    def before_block(self, index: int, x: Tokens) -> Float[Array, "batch more_tokens width"]:
        """The block's input. Tokens added at the end are attended to in this block, and then dropped."""
        return x

    def beside_mlp(self, index: int, x: Tokens, normed: Tokens, train: bool) -> Tokens | float:
        """What to add to the block's output, given the MLP's input before and after its LayerNorm."""
        return 0.0


class Block(nn.Module):
    architecture: Architecture
    dtype: jnp.dtype

    def setup(self) -> None:
        shape = self.architecture
        self.attention_norm = layer_norm(shape)
        self.qkv = dense(3 * shape.width, self.dtype)
        self.attention_out = dense(shape.width, self.dtype)
        self.mlp_norm = layer_norm(shape)
        self.mlp_in = dense(shape.mlp_width, self.dtype)
        self.mlp_out = dense(shape.width, self.dtype)

    def attend(self, x: Tokens, keep: int | None = None) -> Kept:
        """x + attention(LN(x)), for the first `keep` tokens."""
        qkv = self.qkv(self.attention_norm(x))
        q, k, v = rearrange(qkv, "b t (three h d) -> three b t h d", three=3, h=self.architecture.heads)
        return x[:, :keep] + self.attention_out(rearrange(attention(q[:, :keep], k, v), "b t h d -> b t (h d)"))

    def feed_forward(self, x: Tokens) -> Tokens:
        """x + MLP(LN(x))."""
        gelu = nn.gelu if self.architecture.tanh_gelu else exact_gelu
        return x + self.mlp_out(gelu(self.mlp_in(self.mlp_norm(x))))


class ViT(nn.Module):
    """The first `blocks` blocks of a ViT, in two stages, so that the fixed stage's output can be kept."""

    architecture: Architecture
    blocks: int
    image_size: int
    dtype: jnp.dtype = jnp.dtype("float32")
    remat: bool = False  # the backward pass recomputes each half of a block, and so stores less

    def setup(self) -> None:
        shape = self.architecture
        tokens = shape.prefix_tokens + (self.image_size // shape.patch) ** 2
        self.patches = dense(shape.width, self.dtype)
        self.positions = self.param("positions", nn.initializers.normal(0.02), (tokens, shape.width))
        if shape.prefix_tokens:
            self.cls = self.param("cls", nn.initializers.zeros, (1, shape.width))
        self.block = [Block(shape, self.dtype) for _ in range(self.blocks)]
        if self.blocks == shape.depth:
            self.final_norm = layer_norm(shape)

    def embed(self, images: Float[Array, "batch side side 3"]) -> Tokens:
        patch = self.architecture.patch
        x = self.patches(rearrange(images, "b (h p) (w q) c -> b (h w) (p q c)", p=patch, q=patch))
        if self.architecture.prefix_tokens:
            x = jnp.concatenate([jnp.broadcast_to(self.cls, (x.shape[0], *self.cls.shape)), x], axis=1)
        return x + self.positions

    def lower(self, x: Tokens, blocks: int) -> tuple[Tokens, Tokens]:
        """Runs `blocks` blocks untuned. Returns the last one's tokens before and after its MLP."""
        attended = x
        for block in self.block[:blocks]:
            attended = block.attend(x)
            x = block.feed_forward(attended)
        return attended, x

    def upper(self, attended: Tokens, x: Tokens, tuning: Tuning, train: bool, keep: int | None = None) -> Kept:
        """Goes on from `lower`, tuned. The last block works on the first `keep` tokens only."""
        for index in range(max(tuning.fixed_blocks - 1, 0), self.blocks):
            block = self.block[index]
            if index >= tuning.fixed_blocks:
                kept = keep if keep and index == self.blocks - 1 else x.shape[1]
                attended = self._stored(Block.attend, static_argnums=(2,))(block, tuning.before_block(index, x), kept)
                x = self._stored(Block.feed_forward)(block, attended)
            if index in tuning.adapted:
                x = x + tuning.beside_mlp(index, attended, block.mlp_norm(attended), train)
        # The final LayerNorm was trained on the last block's output, and does not fit an earlier one's.
        return self.final_norm(x) if self.blocks == self.architecture.depth else x

    @nn.nowrap
    def _stored(self, method: Callable, **options: Any) -> Callable:
        return nn.remat(method, **options) if self.remat else method


def attention(
    q: Float[Array, "batch queries heads size"], k: Heads, v: Heads
) -> Float[Array, "batch queries heads size"]:
    # cuDNN's kernel takes 16-bit inputs and some sizes of head only, and gains nothing for a single query.
    if q.dtype == jnp.bfloat16 and q.shape[1] > 1 and q.shape[-1] in range(8, 129, 8) and _has_cudnn_attention():
        return _fused_attention(q, k, v)
    q, k, v = (rearrange(x, "b t h d -> b h t d") for x in (q, k, v))
    scores = jnp.einsum("bhqd,bhkd->bhqk", q * q.shape[-1] ** -0.5, k)
    weights = jax.nn.softmax(scores.astype(jnp.float32)).astype(v.dtype)
    return rearrange(jnp.einsum("bhqk,bhkd->bhqd", weights, v), "b h t d -> b t h d")


def _has_cudnn_attention() -> bool:
    """It needs an NVIDIA GPU from Ampere on. AMD's call themselves gfx."""
    capability = str(getattr(jax.local_devices()[0], "compute_capability", ""))
    return jax.default_backend() == "gpu" and not capability.startswith(("gfx", "5.", "6.", "7."))


def _fused_attention(
    q: Float[Array, "batch queries heads size"], k: Heads, v: Heads
) -> Float[Array, "batch queries heads size"]:
    """Its gradient refuses odd lengths, such as 196 patches and a CLS token, so those are padded and masked."""
    queries, keys = q.shape[1], k.shape[1]
    lengths: dict[str, Any] = {}
    if queries % 2 or keys % 2:
        # Under vmap, the kernel needs lengths that are batched as the pictures are, which a constant is not.
        zeros = 0 * (q[:, 0, 0, 0] > 0).astype(jnp.int32)
        lengths = {"query_seq_lengths": zeros + queries, "key_value_seq_lengths": zeros + keys}
        q, k, v = (jnp.pad(x, ((0, 0), (0, x.shape[1] % 2), (0, 0), (0, 0))) for x in (q, k, v))
    return jax.nn.dot_product_attention(q, k, v, implementation="cudnn", **lengths)[:, :queries]


@jax.custom_vjp
def exact_gelu(x: Array) -> Array:
    """Keeps only its input for the backward pass, where autodiff would keep two more arrays as wide as the MLP."""
    return nn.gelu(x, approximate=False)


def _normal_cdf(x: Array) -> Array:
    return 0.5 + 0.5 * jax.lax.erf(x * 0.5**0.5)


def _gelu_gradient(x: Array, cotangent: Array) -> tuple[Array]:
    wide = x.astype(jnp.float32)
    slope = _normal_cdf(wide) + wide * jnp.exp(-0.5 * wide * wide) * (2 * math.pi) ** -0.5
    return (cotangent * slope.astype(x.dtype),)


exact_gelu.defvjp(lambda x: ((x * _normal_cdf(x.astype(jnp.float32))).astype(x.dtype), x), _gelu_gradient)


def layer_norm(architecture: Architecture) -> nn.LayerNorm:
    return nn.LayerNorm(architecture.epsilon, use_fast_variance=False)
