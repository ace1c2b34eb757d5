"""Loads the models, warms them and runs the app."""

import logging
import socket

import uvicorn

from plot2api_jax.catalogue import LANGUAGES
from plot2api_jax.images import workers
from plot2api_jax.recommend.recommender import Recommender
from plot2api_jax.web.app import SAMPLE, create_app
from plot2api_jax.web.listener import is_private
from plot2api_jax.writers.render import render

log = logging.getLogger(__name__)
# Each waiting connection holds a socket buffer; past this many the answer is 503.
MAX_CONNECTIONS = 256


def load_recommenders(
    language: str | None, adapter: str | None, backbone: str | None, dtype: str | None
) -> dict[str, Recommender]:
    """By language, with the one to show first in front. Each has answered once, so nothing is left to load."""
    log.info("Loading the model...")
    if adapter is None:
        names = sorted(LANGUAGES, key=lambda name: name != language)
        recommenders = {name: Recommender(name, backbone=backbone, dtype=dtype) for name in names}
    else:
        own = Recommender(adapter=adapter, backbone=backbone, dtype=dtype)
        recommenders = {own.adapter.catalogue.language if own.adapter.catalogue else "custom": own}
    for recommender in recommenders.values():
        if figure := recommender.recommend(SAMPLE).figure:
            render(figure)
    return recommenders


def serve(recommenders: dict[str, Recommender], listener: socket.socket, host: str, ready: str) -> None:
    """Prints `ready`, and runs until interrupted."""
    private = is_private(listener)
    if not private:
        log.warning("The page has no login: anyone who can reach this machine can use it.")
    workers.put_slow_files_last()
    app = create_app(recommenders, hosts={"localhost", host.lower()} if private else None)
    config = uvicorn.Config(
        app,
        log_level="warning",
        ws="none",
        lifespan="off",
        server_header=False,
        limit_concurrency=MAX_CONNECTIONS,
        timeout_graceful_shutdown=3,
    )
    config.load()
    print(ready, flush=True)
    uvicorn.Server(config).run([listener])
