# Lines through ordered data, and the bands and areas that go with them.

by_series <- function(d) if (nlevels(d$g) > 1) maybe(0.85, aes(colour = g), aes(group = g))

recipe("time_series", 1.6, function() {
  d <- series(facets = 0.15)
  colour <- by_series(d)
  ggplot(d, aes(x, y)) + strokes(geom_line, colour) + (if (nrow(d) < 150) maybe(0.5, dots(colour))) +
    maybe(0.25, level_line(part_way(d$y))) + maybe(0.2, upright_line(part_way(d$x))) +
    maybe(0.15, trend()) + maybe(0.15, note(part_way(d$x), part_way(d$y)))
})

recipe("spaghetti", 0.6, function() {
  ggplot(series(how_many(3, 12), how_many(8, 30), stock = 0), aes(x, y)) +
    mark(geom_line, aes(group = g), alpha = veil(0.8), colour = ink(0.3)) + maybe(0.5, trend(straight = TRUE))
})

recipe("fitted_curves", 0.8, function() {
  d <- predictions()
  ggplot(d, aes(x, y)) + maybe(0.35, scattered_about(d)) + strokes(geom_line, by_series(d)) +
    maybe(0.25, level_line(part_way(d$y)))
})

scattered_about <- function(d) {
  near <- d[sample.int(nrow(d), how_many(30, 200), TRUE), ]
  near$y <- near$y + rnorm(nrow(near), 0, 1.5 * mean(d$hi - d$y))
  dots(if (nlevels(d$g) > 1) aes(colour = g), data = near)
}

band <- function(d, mapping = aes(ymin = lo, ymax = hi)) {
  if (nlevels(d$g) > 1) mapping <- modifyList(mapping, maybe(0.85, aes(fill = g), aes(group = g)))
  mark(geom_ribbon, mapping, fill = ink(0.5), alpha = between(0.15, 0.55))
}

recipe("prediction_band", 2.6, function() {
  d <- predictions()
  ggplot(d, aes(x, y)) + maybe(0.35, scattered_about(d)) + band(d) +
    maybe(0.15, band(d, aes(ymin = 2 * lo - y, ymax = 2 * hi - y))) + maybe(0.92, strokes(geom_line, by_series(d))) +
    maybe(0.15, level_line(part_way(d$y)))
})

recipe("series_band", 1.4, function() {
  d <- with_interval(series(how_many(6, 100), pick(c(1, 1, 2, 3))), between(0.05, 0.2))
  ggplot(d, aes(x, y)) + maybe(0.85, band(d), geom_ribbon(aes(ymin = lo, ymax = hi, group = g), fill = "grey70")) +
    maybe(0.85, strokes(geom_line, by_series(d))) + if (nrow(d) < 60) maybe(0.3, geom_point())
})

recipe("areas", 2.3, function() {
  d <- series(how_many(6, 100), maybe(0.45, 1, how_many(2, 7)))
  single <- nlevels(d$g) == 1
  ggplot(d, aes(x, y)) +
    mark(geom_area, if (!single) aes(fill = g), stat = "identity", fill = ink(0.8), alpha = veil(0.5),
         colour = maybe(0.2, pick(c("black", "white"))), position = if (!single) maybe(0.25, "fill")) +
    if (single) maybe(0.5, strokes(geom_line))
})

recipe("stepped_series", 2, function() {
  d <- series(how_many(7, 60), pick(c(1, 1, 2, 3)), stock = 0)
  ggplot(d, aes(x, y)) + strokes(geom_step, by_series(d)) + maybe(0.2, dots(by_series(d))) +
    maybe(0.1, level_line(part_way(d$y)))
})

recipe("survival_curves", 1.7, function() {
  groups <- categories(how_many(1, 3))
  n <- how_many(10, 80)
  d <- in_panels(0.08, function() {
    do.call(rbind, lapply(groups, function(g) {
      data.frame(x = c(0, sort(rweibull(n, 1.4, between(5, 15)))), y = seq(1, between(0, 0.3), length.out = n + 1), g)
    }))
  })
  if (chance(0.4)) d$y <- 1 - d$y
  ggplot(d, aes(x, y)) + strokes(geom_step, by_series(d)) + maybe(0.15, level_line(0.5))
})

recipe("trajectories", 2, function() {
  n <- how_many(15, 400)
  memory <- pick(c(0, 0.6, 0.9))
  wander <- function() cumsum(as.vector(stats::filter(rnorm(n), memory, "recursive")))
  walks <- function(g) data.frame(x = wander(), y = wander(), z = 1:n, g)
  d <- maybe(
    0.8, do.call(rbind, lapply(categories(pick(c(1, 1, 1, 2, 4))), walks)),
    with(economics[sample.int(150, 1) + 1:n, ], data.frame(x = unemploy / pop, y = psavert, z = 1:n, g = factor(1)))
  )
  colour <- if (nlevels(d$g) > 1) aes(colour = g) else maybe(0.3, aes(colour = z))
  ggplot(d, aes(x, y)) + strokes(geom_path, colour, arrow = if (is.null(colour)) maybe(0.2, arrow_head())) +
    if (n < 90) list(maybe(0.65, dots(colour)), if (n < 35) maybe(0.4, geom_text(aes(label = 1990 + z), vjust = -1)))
})

recipe("parametric_curves", 0.9, function() {
  turn <- seq(0, 2 * pi, length.out = 200)
  turns <- how_many(2, 6)
  curve <- one_of(
    cbind(cos(turn), sin(turn + between(0, 1))), turn * cbind(cos(turns * turn), sin(turns * turn)),
    cbind(sin(turns * turn), sin((turns + 1) * turn + 1)), matrix(runif(2 * turns + 2), ncol = 2)
  )
  groups <- categories(pick(c(1, 1, 3)))
  d <- do.call(rbind, lapply(groups, function(g) cbind(data.frame(curve * between(0.4, 1)), g)))
  names(d) <- c("x", "y", "g")
  ggplot(shaped(d, "square"), aes(x, y)) + strokes(geom_path, by_series(d)) + maybe(0.4, coord_equal())
})

recipe("roc_curves", 0.6, function() {
  n <- how_many(60, 500)
  d <- do.call(rbind, lapply(categories(how_many(1, 4)), function(g) {
    hit <- runif(n) < plogis(seq(1, -1, length.out = n) * between(1.5, 6))
    data.frame(x = c(0, cumsum(!hit)) / sum(!hit), y = c(0, cumsum(hit)) / sum(hit), g)
  }))
  ggplot(titled(d, x = "1 - specificity", y = "sensitivity"), aes(x, y)) + strokes(geom_path, by_series(d)) +
    maybe(0.85, geom_abline(linetype = pick(2:3))) + maybe(0.6, coord_equal())
})

recipe("long_series", 1.3, function() {
  n <- how_many(300, 4000)
  groups <- categories(maybe(0.75, 1, how_many(2, 4)))
  cycles <- log_between(2, 80)
  kind <- sample.int(4, 1)
  d <- in_panels(0.25, function() {
    do.call(rbind, lapply(groups, function(g) {
      wave <- sin(2 * pi * cycles * seq_len(n) / n)
      y <- switch(kind, wave + rnorm(n, 0, log_between(0.05, 0.8)), rexp(n)^between(1, 2.5), cumsum(rnorm(n)),
                  one_of(rnorm(n), pmax(wave, 0)^8 + rnorm(n, 0, 0.03), cumsum(rnorm(n)) / seq_len(n)))
      data.frame(x = as.Date("2005-01-01") + seq_len(n), y, g)
    }))
  })
  if (chance(0.4)) d$x <- as.numeric(d$x - min(d$x))
  ggplot(titled(d, x = pick(c("date", "time", "day"))), aes(x, y)) + strokes(geom_line, by_series(d)) +
    maybe(0.15, level_line(mean(d$y))) + maybe(0.12, trend(straight = TRUE))
})

# Formulas evaluated on a grid, which are easily taken for densities, paths and curves.
formula_values <- function(n) {
  u <- seq(0.01, 0.99, length.out = n)
  groups <- categories(maybe(0.55, 1, how_many(2, 5)))
  kind <- sample.int(6, 1)
  x <- random_units(u + pick(c(0, 0, -0.5)))
  d <- in_panels(0.15, function() {
    do.call(rbind, lapply(groups, function(g) {
      y <- switch(kind, dnorm(u, between(0.4, 0.6), between(0.04, 0.2)), dbeta(u, between(1.5, 8), between(2, 8)),
                  u^between(-0.6, 3), plogis(between(5, 20) * (u - between(0.3, 0.7))), u * between(-1, 2) + runif(1),
                  random_trend(u))
      data.frame(x, y, g)
    }))
  })
  if (kind <= 2 && chance(0.4)) titled(d, y = "density") else d
}

recipe("formula_lines", 2.2, function() {
  d <- formula_values(maybe(0.75, 100, how_many(4, 15)))
  ggplot(d, aes(x, y)) + strokes(geom_line, if (nlevels(d$g) > 1) maybe(0.8, aes(colour = g), aes(linetype = g))) +
    maybe(0.2, upright_line(part_way(d$x))) + maybe(0.2, big_dots(data = some_rows(d, how_many(1, 8))))
})

recipe("formula_points", 1, function() {
  d <- formula_values(how_many(8, 120))
  colour <- by_series(d)
  ggplot(d, aes(x, y)) + dots(colour) + maybe(0.3, strokes(geom_line, colour))
})

recipe("shaded_tail", 0.6, function() {
  d <- formula_values(100)
  d <- d[d$g == d$g[1], ]
  shaded <- maybe(0.75, d[d$x > part_way(d$x, between(0.3, 0.7)), ], d)
  ggplot(d, aes(x, y)) + mark(geom_ribbon, aes(ymin = 0, ymax = y), data = shaded, fill = ink(0.7), alpha = veil(0.7)) +
    maybe(0.8, strokes(geom_line))
})

recipe("small_multiples", 1.2, function() {
  n <- how_many(4, 25)
  d <- do.call(rbind, lapply(categories(how_many(6, 20)), function(f) {
    data.frame(x = 1:n, y = 3 + between(-1, 3) * 1:n / n + rnorm(n, 0, 0.4), f)
  }))
  ggplot(with_interval(d, 0.15), aes(x, y)) + one_of(
    list(geom_point(size = 0.8), trend(straight = TRUE)), strokes(geom_line), list(strokes(geom_line), geom_point()),
    list(band(d), geom_line(), maybe(0.5, geom_point(size = 0.8))), bars()
  ) + facet_wrap(~f)
})

recipe("slopes", 1.4, function() {
  d <- series(how_many(2, 6), how_many(2, 30), facets = 0.25, stock = 0)
  d$x <- factor(d$x)
  colour <- if (nlevels(d$g) < 9) maybe(0.7, aes(colour = g))
  ggplot(d, aes(x, y, group = g)) + strokes(geom_line, colour, alpha = veil()) + maybe(0.7, dots(colour))
})

recipe("forecast", 1.4, function() {
  d <- series(how_many(30, 150), 1, facets = 0.15, stock = 0)
  start <- part_way(d$x, between(0.5, 0.8))
  ahead <- d[d$x >= start, ]
  lead <- sqrt(unit_range(as.numeric(ahead$x)))
  ahead$y <- mean(ahead$y) + lead * sd(d$y) * between(-1, 1)
  ahead$half <- sd(d$y) * (0.2 + lead * between(0.5, 2))
  fill <- ink(0.6)
  fan <- function(share) {
    mark(geom_ribbon, aes(ymin = y - share * half, ymax = y + share * half), data = ahead, fill = fill, alpha = 0.3)
  }
  ggplot(d[d$x < start, ], aes(x, y)) + fan(1) + maybe(0.5, fan(0.5)) + one_of(geom_line(), geom_line(), dots()) +
    maybe(0.8, strokes(geom_line, data = ahead))
})

recipe("paths_over_points", 1.2, function() {
  d <- observations(how_many(30, 200), facets = 0.1)
  turn <- seq(0, 2 * pi, length.out = 60)
  ring <- function(part) {
    circle <- cbind(cos(turn), sin(turn)) %*% chol(cov(part[c("x", "y")])) * 2
    data.frame(x = mean(part$x) + circle[, 1], y = mean(part$y) + circle[, 2], h = part$h[1])
  }
  colour <- maybe(0.6, aes(colour = h))
  ggplot(d, aes(x, y)) + dots(colour) + one_of(
    strokes(geom_path, modifyList(aes(group = h), as.list(colour)), data = do.call(rbind, lapply(split(d, d$h), ring))),
    strokes(geom_path, data = some_rows(d, how_many(5, 30)))
  )
})
