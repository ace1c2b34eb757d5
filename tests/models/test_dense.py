import jax
import jax.numpy as jnp
import numpy as np

from plot2api_jax.models.dense import dense


def test_bfloat16_gradients_are_those_of_numpy(assert_close):
    rng = np.random.default_rng(0)
    x, kernel, cotangent = (rng.normal(size=shape).astype(np.float32) for shape in ((2, 5, 16), (16, 8), (2, 5, 8)))

    def layer(x, kernel):
        weights = {"params": {"kernel": kernel, "bias": jnp.zeros(8)}}
        return dense(8, jnp.dtype("bfloat16")).apply(weights, x).astype(jnp.float32)

    result, backward = jax.vjp(layer, x, kernel)
    of_x, of_kernel = backward(cotangent)
    assert_close(result, x @ kernel, 0.01)
    assert_close(of_x, cotangent @ kernel.T, 0.01)
    assert_close(of_kernel, x.reshape(-1, 16).T @ cotangent.reshape(-1, 8), 0.01)
