# Values on a grid: cells, images and contours.

cells <- function(square = chance(0.4)) {
  columns <- categories(how_many(3, 16))
  grid <- expand.grid(g = columns, k = if (square) columns else categories(how_many(3, 16)))
  n <- length(columns)
  d <- in_panels(0.08, function() {
    z <- if (square) cor(matrix(rnorm(12 * n), 12) + outer(rnorm(12), rnorm(n))) else random_values(nrow(grid))
    cbind(grid, z = as.vector(z))
  })
  if (square) maybe(0.35, d[as.integer(d$g) <= as.integer(d$k), ], d) else maybe(0.25, some_rows(d, 0.85 * nrow(d)), d)
}
cell_values <- function(d) {
  if (nrow(d) < 110) maybe(0.45, geom_text(aes(label = round(z, 1)), colour = pick(c("black", "white")), size = 3.2))
}

recipe("heat_map", 2.2, function() {
  d <- cells()
  ggplot(d, aes(g, k, fill = z)) + mark(geom_tile, colour = maybe(0.4, pick(c("white", "white", "grey30")))) +
    cell_values(d) + maybe(0.15, coord_equal())
})

recipe("tiled_surface", 0.8, function() {
  ggplot(surface(how_many(10, 40), stock = 0.15), aes(x, y)) + geom_tile(aes(fill = z)) +
    maybe(0.25, geom_contour(aes(z = z), colour = "white"))
})

recipe("raster_cells", 0.3, function() {
  d <- cells()
  ggplot(d, aes(g, k, fill = z)) + geom_raster() + cell_values(d)
})

recipe("raster_surface", 1.7, function() {
  d <- surface()
  ggplot(d, aes(x, y)) + geom_raster(aes(fill = z), interpolate = chance(0.25)) +
    maybe(0.35, mark(geom_contour, aes(z = z), colour = pick(c("white", "white", "black")), alpha = veil())) +
    maybe(0.12, geom_point(data = some_rows(d, how_many(5, 80)))) + maybe(0.25, coord_cartesian(expand = FALSE))
})

recipe("remote_sensing", 1.7, function() {
  columns <- how_many(70, 150)
  rows <- how_many(70, 150)
  d <- expand.grid(x = 731000 + 10 * seq_len(columns), y = 4712000 + 10 * seq_len(rows))
  d$z <- random_units(unit_range(terrain(columns, rows)))
  d$g <- cut(d$z, how_many(3, 5), dig.lab = 2)
  if (chance(0.25)) d <- d[(unit_range(d$x) - 0.5)^2 + (unit_range(d$y) - 0.5)^2 + unit_range(d$z) / 5 < 0.32, ]
  ggplot(titled(d, x = "x", y = "y"), aes(x, y)) + geom_raster(maybe(0.8, aes(fill = z), aes(fill = g))) +
    maybe(0.7, coord_equal())
})

recipe("contours", 2.3, function() {
  d <- surface(stock = 0.35)
  bins <- maybe(0.5, how_many(5, 25))
  ggplot(d, aes(x, y, z = z)) +
    one_of(
      mark(geom_contour, bins = bins), strokes(geom_contour, bins = bins), mark(geom_contour_filled),
      mark(geom_contour, aes(colour = after_stat(level)), bins = bins)
    ) + maybe(0.12, big_dots(data = some_rows(d, how_many(1, 20))))
})
