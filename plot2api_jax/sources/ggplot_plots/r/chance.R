# Random choices. Arguments are lazy, so only the chosen alternative is evaluated.

chance <- function(p) runif(1) < p
maybe <- function(p, value, otherwise = NULL) if (chance(p)) value else otherwise
one_of <- function(...) ...elt(sample.int(...length(), 1))
pick <- function(values, weights = NULL) values[[sample.int(length(values), 1, prob = weights)]]
between <- function(low, high) runif(1, low, high)
log_between <- function(low, high) exp(runif(1, log(low), log(high)))
how_many <- function(low, high) round(log_between(low - 0.49, high + 0.49))
some_rows <- function(data, n) data[sort(sample.int(nrow(data), min(n, nrow(data)))), , drop = FALSE]
unit_range <- function(values) (values - min(values)) / diff(range(values))

# `make` must draw no random numbers, or a picture would depend on whether the value was already there.
remembered <- local({
  store <- new.env()
  function(key, make) {
    if (is.null(store[[key]])) store[[key]] <- make
    store[[key]]
  }
})
