# The distribution of one variable, alone or by group.

recipe("histogram", 2.6, function() {
  d <- observations(how_many(100, 3000), facets = 0.2)
  ggplot(d, aes(x)) +
    mark(geom_histogram, maybe(0.25, aes(fill = h)), bins = maybe(0.45, 30, how_many(8, 120)), fill = ink(0.35),
         colour = maybe(0.3, pick(c("white", "black"))), alpha = veil(0.2), position = maybe(0.3, "identity")) +
    maybe(0.3, upright_line(quantile(d$x, runif(how_many(1, 2))))) + maybe(0.08, geom_rug()) + flip(0.04)
})

recipe("histogram_with_curve", 1.2, function() {
  d <- observations(how_many(100, 1000))
  bins <- how_many(12, 40)
  ggplot(d, aes(x)) +
    mark(geom_histogram, aes(y = after_stat(density)), bins = bins, fill = paint(0.7), colour = maybe(0.6, "black")) +
    maybe(0.75, strokes(geom_density, fill = ink(0.3), alpha = 0.25),
          strokes(geom_freqpoly, aes(y = after_stat(density)), bins = bins)) +
    maybe(0.2, upright_line(mean(d$x))) + maybe(0.2, geom_rug())
})

recipe("density", 3, function() {
  d <- observations(facets = 0.15)
  ggplot(d, aes(x)) +
    one_of(
      strokes(geom_density, adjust = log_between(0.3, 1.5)),
      mark(geom_density, fill = paint(), alpha = veil(), colour = maybe(0.3, NA)),
      strokes(geom_density, by_colour(1)),
      geom_density(one_of(aes(fill = g), aes(fill = h), aes(fill = h, colour = h)), alpha = between(0.2, 0.7)),
      mark(geom_density, aes(fill = g), alpha = veil(0.7), position = maybe(0.3, pick(c("stack", "fill"))))
    ) +
    maybe(0.2, upright_line(median(d$x))) + maybe(0.2, mark(geom_rug, alpha = veil()))
})

recipe("frequency_polygon", 3.5, function() {
  d <- observations(how_many(200, 3000), facets = 0.06, stock = 0.55)
  colour <- by_colour(0.7)
  ggplot(d, maybe(0.7, aes(x), aes(x, after_stat(density)))) +
    mark(geom_freqpoly, colour, bins = maybe(0.4, 30, how_many(10, 150)), linewidth = stroke(0.2), colour = ink(0.2)) +
    maybe(0.1, mark(geom_rug, aes(x = x), data = some_rows(d, 200), inherit.aes = FALSE))
})

recipe("boxes", 2.7, function() {
  d <- observations(how_many(60, 900))
  jittered <- chance(0.3)
  ggplot(d, maybe(0.88, aes(g, y), aes(y, g))) +
    mark(geom_boxplot, one_of(NULL, NULL, aes(fill = g), aes(fill = h), aes(colour = g)), fill = paint(0.2),
         width = maybe(0.25, between(0.3, 0.6)), alpha = veil(0.2), outlier.shape = if (jittered) NA) +
    (if (jittered) dots(by_colour(0.3), geom_jitter, width = maybe(0.7, between(0.1, 0.3))) else maybe(0.07, dots())) +
    flip(0.22)
})

recipe("violins", 3.3, function() {
  d <- observations(how_many(100, 700), facets = 0.07)
  ggplot(d, aes(g, y)) +
    mark(geom_violin, maybe(0.55, aes(fill = g)), fill = paint(0.25), trim = chance(0.7), alpha = veil(0.3),
         scale = pick(c("area", "area", "width"))) +
    one_of(NULL, NULL, NULL, geom_boxplot(width = between(0.08, 0.2)), dots(NULL, geom_jitter, width = 0.12)) +
    flip(0.15)
})

recipe("stacked_dots", 1.6, function() {
  d <- some_rows(observations(facets = 0.04), how_many(25, 100))
  fill <- maybe(0.35, aes(fill = h))
  ggplot(d, aes(x)) +
    mark(geom_dotplot, fill, binwidth = diff(range(d$x)) / between(14, 36), fill = paint(0.25), binpositions = "all",
         stackgroups = !is.null(fill), method = pick(c("dotdensity", "histodot")), stackdir = maybe(0.15, "center"))
})

recipe("grouped_dots", 1.4, function() {
  d <- some_rows(observations(facets = 0), how_many(35, 130))
  ggplot(d, one_of(aes(g, y), aes(h, y))) + maybe(0.3, one_of(geom_boxplot(), geom_violin())) +
    mark(geom_dotplot, maybe(0.4, aes(fill = g)), binaxis = "y", binwidth = diff(range(d$y)) / between(16, 36),
         stackdir = pick(c("center", "center", "centerwhole", "up")), fill = paint(0.25)) + flip(0.1)
})

recipe("shaded_distribution", 1.4, function() {
  x <- seq(0.005, 0.995, length.out = 100)
  groups <- categories(maybe(0.7, 1, how_many(2, 3)))
  d <- in_panels(0.15, function() {
    do.call(rbind, lapply(groups, function(g) data.frame(x, y = dbeta(x, between(2, 12), between(2, 12)), g)))
  })
  limit <- between(0.35, 0.65)
  plot <- ggplot(titled(d, y = pick(c("density", "y", "probability"))), aes(x, y, group = g))
  area <- function(...) {
    mark(geom_area, if (length(groups) > 1) aes(fill = g), position = "identity", fill = ink(0.7), ...)
  }
  plot + one_of(area(alpha = veil(0.6)), list(area(data = d[d$x > limit, ], alpha = veil()), geom_line())) +
    maybe(0.25, upright_line(limit)) + maybe(0.2, note(0.8, part_way(d$y)))
})

# Tutorials compare these three on one large, skewed table, where they look most alike.
recipe("diamond_distributions", 2.2, function() {
  columns <- c(x = pick(c("price", "price", "carat", "carat", "depth")), g = pick(c("cut", "cut", "color", "clarity")))
  rows <- diamonds[diamonds$depth > 56 & diamonds$depth < 68, ]
  d <- titled(setNames(as.data.frame(some_rows(rows, how_many(5000, 30000)))[columns], names(columns)), columns)
  bins <- maybe(0.4, 30, how_many(12, 300))
  ggplot(d, aes(x)) + one_of(
    geom_freqpoly(maybe(0.75, aes(colour = g)), bins = bins), geom_freqpoly(maybe(0.75, aes(colour = g)), bins = bins),
    geom_freqpoly(aes(y = after_stat(density), colour = g), bins = bins),
    geom_density(one_of(NULL, aes(colour = g), aes(fill = g)), alpha = between(0.2, 0.8)),
    geom_histogram(maybe(0.4, aes(fill = g)), bins = bins)
  )
})

recipe("many_boxes", 0.6, function() {
  d <- observations(how_many(500, 3000), facets = 0.15)
  d$k <- factor(round(unit_range(d$x) * how_many(8, 25)))
  ggplot(d, aes(k, y)) + geom_boxplot(maybe(0.35, aes(fill = k)), varwidth = chance(0.2), show.legend = FALSE) +
    flip(0.3)
})

recipe("posterior_draws", 0.8, function() {
  d <- in_panels(0.5, function() data.frame(x = rnorm(2000, between(-1, 1), between(0.5, 1.2))))
  fill <- pick(c("grey25", "grey25", "grey70", INKS))
  ggplot(d, aes(x)) + maybe(0.55, geom_density(fill = fill, colour = NA), geom_histogram(fill = fill, bins = 40)) +
    maybe(0.6, upright_line(between(-1, 1)))
})

recipe("fine_histogram", 1.2, function() {
  n <- how_many(1000, 8000)
  d <- in_panels(0.25, function() {
    data.frame(x = one_of(random_values(n), c(rnorm(n), runif(5, 10, 60)), round(rlnorm(n), 1), runif(n)))
  })
  ggplot(d, aes(x)) + mark(geom_histogram, bins = how_many(80, 400), fill = ink(0.2))
})
