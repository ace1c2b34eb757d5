# Clouds of observations, and the ways to summarise or thin them.

recipe("scatter", 1.5, function() {
  d <- observations(facets = 0.2)
  ggplot(d, aes(x, y)) +
    maybe(0.3, level_line(part_way(d$y))) + maybe(0.2, upright_line(part_way(d$x))) +
    dots(one_of(NULL, NULL, aes(colour = g), aes(colour = z), aes(size = z, colour = g), aes(shape = h, colour = h)))
})

# Points that overlap in rows are what tells geom_point from geom_jitter and geom_count.
recipe("discrete_scatter", 1, function() {
  d <- observations(how_many(20, 200))
  d$x <- rounded(d$x, how_many(4, 20))
  ggplot(d, one_of(aes(g, y), aes(x, y), aes(y, g))) + dots(by_colour(0.3))
})

recipe("scatter_smooth", 3, function() {
  ggplot(observations(how_many(40, 300), facets = 0.15), aes(x, y)) +
    maybe(0.85, dots(by_colour(0.3))) + trend(maybe(0.3, aes(colour = h))) + maybe(0.1, trend())
})

recipe("scatter_abline", 2.6, function() {
  d <- observations(how_many(20, 400), facets = 0.15)
  slope <- maybe(0.6, cov(d$x, d$y) / var(d$x), sd(d$y) / sd(d$x))
  slopes <- slope + maybe(0.2, rnorm(how_many(2, 40), 0, 0.25 * sd(d$y) / sd(d$x)), 0)
  ggplot(d, aes(x, y)) + dots(by_colour(0.2)) +
    mark(geom_abline, slope = slopes, intercept = mean(d$y) - slopes * mean(d$x), colour = ink(0.5),
         linetype = dashes(0.35), linewidth = stroke(0.3), alpha = if (length(slopes) > 5) 0.3) +
    maybe(0.12, trend()) + maybe(0.1, note(part_way(d$x), part_way(d$y)))
})

recipe("named_points", 1.2, function() {
  d <- some_rows(observations(facets = 0), how_many(8, 45))
  d$name <- categories(nrow(d))
  ggplot(d, aes(x, y, label = name)) + maybe(0.75, dots(by_colour())) +
    mark(pick(list(geom_text, geom_text, geom_label)), data = maybe(0.4, some_rows(d, 6)), vjust = maybe(0.6, -0.6),
         size = maybe(0.5, between(2.5, 4)))
})

recipe("jittered_groups", 2, function() {
  ggplot(observations(how_many(40, 900)), maybe(0.85, aes(g, y), aes(y, g))) +
    dots(by_colour(), geom_jitter, width = maybe(0.6, between(0.08, 0.3))) + flip(0.1)
})

recipe("jittered_grid", 1.5, function() {
  d <- observations(how_many(100, 900))
  d$x <- rounded(d$x, how_many(4, 25))
  binary <- chance(0.25)
  d$y <- if (binary) as.numeric(d$y > median(d$y)) else rounded(d$y, how_many(4, 30))
  ggplot(d, aes(x, y)) + dots(by_colour(0.3), geom_jitter, height = if (binary) between(0.03, 0.15)) +
    maybe(0.3, trend(straight = TRUE))
})

recipe("counted_points", 2.2, function() {
  d <- observations(how_many(150, 900), stock = 0.6)
  d$x <- rounded(d$x, how_many(6, 25))
  d$y <- rounded(d$y, how_many(5, 25))
  d$k <- sample(categories(how_many(3, 8)), nrow(d), TRUE)
  ggplot(d, one_of(aes(x, y), aes(x, y), aes(g, k), aes(g, y), aes(h, g))) +
    mark(geom_count, by_colour(0.15), colour = ink(0.25), alpha = veil(0.25)) +
    maybe(0.3, scale_size_area(max_size = between(6, 12)))
})

recipe("scatter_rug", 2.7, function() {
  colour <- by_colour(0.25)
  ggplot(observations(how_many(30, 300)), aes(x, y)) + dots(colour, maybe(0.85, geom_point, geom_jitter)) +
    mark(geom_rug, colour, sides = pick(c("bl", "bl", "bl", "b", "l", "tr")), colour = ink(0.3), alpha = veil()) +
    maybe(0.25, trend())
})

recipe("quantile_fits", 1.8, function() {
  quantiles <- one_of(1:3 / 4, 1:3 / 4, c(0.1, 0.5, 0.9), 1:9 / 10, 1:19 / 20, c(0.05, 0.25, 0.5, 0.75, 0.95))
  d <- observations(how_many(80, 400), facets = 0.04)
  # Tied values make the fit warn that it is not unique.
  fitted <- transform(d, x = jitter(x), y = jitter(y))
  ggplot(d, aes(x, y)) + maybe(0.92, dots()) +
    strokes(geom_quantile, data = fitted, quantiles = quantiles, formula = one_of(y ~ x, y ~ x, y ~ poly(x, 3))) +
    maybe(0.1, trend())
})

recipe("rectangular_bins", 2.6, function() {
  ggplot(observations(how_many(500, 6000), facets = 0.07), maybe(0.9, aes(x, y), aes(g, y))) +
    geom_bin2d(bins = maybe(0.5, 30, how_many(10, 80))) + maybe(0.08, trend(straight = TRUE))
})

recipe("hexagonal_bins", 2.2, function() {
  ggplot(observations(how_many(500, 6000), facets = 0.07), aes(x, y)) +
    mark(geom_hex, bins = maybe(0.5, 30, how_many(10, 60)), colour = maybe(0.1, "white")) +
    maybe(0.1, trend(straight = TRUE))
})

recipe("density_rings", 2.8, function() {
  plot <- ggplot(observations(how_many(120, 600), facets = 0.06), aes(x, y))
  one_of(
    plot + maybe(0.6, dots()) + strokes(geom_density_2d, n = 50),
    plot + maybe(0.6, dots()) + geom_density_2d(n = 50),
    plot + maybe(0.5, dots(aes(colour = h))) + geom_density_2d(aes(colour = h), n = 50),
    plot + one_of(
      list(mark(geom_density_2d_filled, n = 50, alpha = veil()), maybe(0.3, dots())),
      geom_density_2d(aes(colour = after_stat(level)), n = 50)
    )
  )
})

recipe("normal_quantiles", 2.2, function() {
  d <- observations(how_many(25, 500), facets = 0.15, stock = 0.3)
  if (chance(0.5)) d$y <- as.vector(scale(d$y))
  mapping <- maybe(0.15, aes(colour = h))
  ggplot(d, aes(sample = y)) + dots(mapping, geom_qq) +
    one_of(strokes(geom_qq_line, mapping), strokes(geom_qq_line, mapping), NULL,
           mark(geom_abline, intercept = mean(d$y), slope = sd(d$y), colour = ink(0.4))) +
    maybe(0.5, labs(x = "theoretical", y = "sample"))
})

recipe("crowded_scatter", 1.2, function() {
  d <- observations(how_many(800, 4000), facets = 0.2, stock = 0.3)
  ggplot(d, aes(x, y)) + dots(one_of(NULL, NULL, aes(colour = g), aes(colour = z))) +
    maybe(0.25, level_line(mean(d$y))) + maybe(0.25, trend(straight = TRUE))
})

recipe("sparse_scatter", 0.8, function() {
  d <- some_rows(observations(facets = 0), how_many(3, 30))
  ggplot(d, aes(x, y)) + dots(one_of(NULL, NULL, aes(colour = g), aes(size = z), aes(size = z, colour = g)))
})

# Tutorials jitter the tables that come with R, whose values are rounded already.
recipe("jittered_stock", 0.9, function() {
  column <- maybe(0.7, "displ", "cty")
  d <- data.frame(x = mpg[[column]], y = mpg$hwy, g = factor(mpg$class), h = factor(mpg$drv))
  d <- titled(d, x = column, y = "hwy", g = "class", h = "drv")
  ggplot(d, aes(x, y)) + mark(maybe(0.5, geom_jitter, geom_point), by_colour(0.35), alpha = veil(0.15)) +
    maybe(0.15, trend())
})

recipe("binary_outcomes", 0.5, function() {
  x <- sort(random_values(how_many(40, 300)))
  fit <- plogis(pick(c(-1, 1, 1)) * between(1, 4) * as.vector(scale(x)))
  ggplot(data.frame(x, y = rbinom(length(x), 1, fit), fit), aes(x, y)) +
    maybe(0.6, dots(), dots(NULL, geom_jitter, height = 0.04)) + strokes(geom_line, aes(y = fit))
})

# Bands in the groups' colours, and logistic fits, are easily taken for a ribbon with a line.
recipe("grouped_smooths", 1.8, function() {
  d <- observations(how_many(25, 200), facets = 0.2)
  binary <- chance(0.3)
  if (binary) d$y <- rbinom(nrow(d), 1, plogis(1.5 * as.vector(scale(d$x))))
  fit <- if (binary) geom_smooth(method = "glm", formula = y ~ x, method.args = list(family = binomial)) else {
    geom_smooth(method = pick(c("lm", "loess")), formula = y ~ x, se = chance(0.8))
  }
  ggplot(d, maybe(0.7, aes(x, y, colour = h, fill = h), aes(x, y))) + maybe(0.7, geom_point()) + fit
})

recipe("jittered_blocks", 0.6, function() {
  d <- observations(how_many(300, 4000), facets = 0.05)
  d$k <- factor(round(unit_range(d$y) * how_many(2, 7)))
  ggplot(d, aes(g, k)) + dots(by_colour(), geom_jitter)
})
