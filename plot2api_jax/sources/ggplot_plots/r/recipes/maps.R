# Maps by the three routes that ggplot2 offers, and polygons that are not maps.

land <- function(geom, shading, ...) {
  fill <- if (is.null(shading)) maybe(0.75, maybe(0.3, "white", pick(c(PALE_INKS, "grey80"))))
  border <- if (identical(fill, "white")) "black" else maybe(0.65, pick(c("black", "white", "grey40")))
  # Naming `mapping` keeps geom_map's `map` from partially matching it.
  mark(geom, mapping = shading, fill = fill, colour = border, linewidth = maybe(0.5, between(0.1, 0.4)), ...)
}
by_region <- function() one_of(NULL, NULL, aes(fill = z), aes(fill = z), aes(fill = z), aes(fill = g))
place_dots <- function(d) {
  mark(geom_point, maybe(0.5, aes(long, lat), aes(long, lat, size = z)), data = places(d), colour = ink(),
       alpha = veil(), inherit.aes = FALSE)
}

recipe("polygon_map", 3, function() {
  d <- regions()
  fill <- by_region()
  ggplot(d, aes(long, lat, group = group)) + land(geom_polygon, fill) +
    maybe(if (is.null(fill)) 0.5 else 0.05, place_dots(d)) + maybe(0.7, coord_quickmap())
})

recipe("routes", 0.4, function() {
  d <- regions()
  ends <- places(d, how_many(4, 25))
  hub <- ends[1, ]
  ggplot(d, aes(long, lat)) + geom_polygon(aes(group = group), fill = "grey80", colour = "white", linewidth = 0.2) +
    mark(pick(list(geom_curve, geom_curve, geom_segment)), data = ends[-1, ], xend = hub$long, yend = hub$lat,
         colour = ink()) + geom_point(data = ends)
})

recipe("outline_map", 0.6, function() {
  d <- regions()
  ggplot(d, aes(long, lat, group = group)) + strokes(geom_path) + maybe(0.25, place_dots(d)) +
    maybe(0.7, coord_quickmap())
})

# A patchwork of skewed quadrilaterals that share their corners.
parcels <- function() {
  columns <- how_many(2, 4)
  rows <- how_many(2, 4)
  corners <- expand.grid(i = 0:columns, j = 0:rows)
  corners$long <- corners$i + between(-0.4, 0.4) * corners$j + rnorm(nrow(corners), 0, 0.12)
  corners$lat <- corners$j + between(-0.4, 0.4) * corners$i + rnorm(nrow(corners), 0, 0.12)
  first <- which(corners$i < columns & corners$j < rows)
  d <- corners[as.vector(outer(c(0, 1, columns + 2, columns + 1), first, "+")), c("long", "lat")]
  id <- rep(seq_along(first), each = 4)
  cbind(d, id = as.character(id), group = id, z = runif(length(first))[id], g = categories(3)[id %% 3 + 1])
}

recipe("keyed_map", 2, function() {
  outline <- maybe(0.88, regions(), parcels())
  ids <- outline[!duplicated(outline$id), c("id", "z", "g")]
  d <- in_panels(if (nrow(outline) < 3000) 0.12 else 0, function() transform(ids, z = z[sample.int(length(z))]))
  shapes <- data.frame(x = outline$long, y = outline$lat, id = outline$id, group = outline$group)
  ggplot(shaped(d, "map"), aes(map_id = id)) + land(geom_map, by_region(), map = shapes) +
    maybe(0.15, place_dots(outline)) + lims(x = range(pretty(shapes$x, 30)), y = range(pretty(shapes$y, 30))) +
    maybe(0.7, labs(x = "x", y = "y"), labs(x = "long", y = "lat")) + maybe(0.5, coord_quickmap())
})

recipe("feature_map", 2.8, function() {
  outline <- maybe(0.8, regions())
  d <- feature_table(if (is.null(outline)) north_carolina() else as_features(outline))
  regional <- !is.null(outline) && diff(range(outline$long)) < 90
  projection <- if (regional) {
    maybe(0.35, sprintf("+proj=laea +lon_0=%.0f +lat_0=%.0f", mean(outline$long), mean(outline$lat)))
  }
  sites <- if (!is.null(outline)) maybe(0.25, sf::st_as_sf(places(outline), coords = 1:2, crs = 4326))
  ggplot(d) + land(geom_sf, by_region()) + (if (!is.null(sites)) geom_sf(data = sites, colour = ink())) +
    if (!is.null(projection)) coord_sf(crs = projection)
})

recipe("local_features", 0.9, function() {
  corner <- c(between(-120, 30), between(-35, 55))
  roads <- streets(corner)
  vertices <- sf::st_coordinates(roads)[, 1:2]
  boundary <- sf::st_sfc(sf::st_polygon(list(vertices[c(chull(vertices), chull(vertices)[1]), ])), crs = 4326)
  sites <- sf::st_as_sf(some_rows(as.data.frame(vertices), how_many(5, 60)), coords = 1:2, crs = 4326)
  ggplot(feature_table(roads)) + maybe(0.35, mark(geom_sf, data = boundary, fill = maybe(0.4, pick(PALE_INKS)))) +
    strokes(geom_sf, maybe(0.5, aes(colour = g))) + maybe(0.3, geom_sf(data = sites, colour = ink()))
})

recipe("hulls", 0.6, function() {
  d <- observations(how_many(30, 150), facets = 0)
  hulls <- do.call(rbind, lapply(split(d, d$h), function(part) part[chull(part$x, part$y), ]))
  ggplot(d, aes(x, y, colour = h)) + geom_polygon(aes(fill = h), hulls, alpha = between(0.15, 0.5)) + geom_point()
})

recipe("shapes", 0.7, function() {
  figure <- function(g) {
    corners <- how_many(3, 10)
    angle <- 2 * pi * seq_len(corners) / corners + runif(1)
    radius <- runif(corners, pick(c(0.4, 1)), 1)
    data.frame(long = between(0, 3) + radius * cos(angle), lat = between(0, 3) + radius * sin(angle), group = g, g)
  }
  d <- maybe(0.75, do.call(rbind, lapply(categories(how_many(1, 6)), figure)), parcels())
  ggplot(transform(d, x = long, y = lat), aes(x, y, group = group)) +
    mark(geom_polygon, maybe(0.65, aes(fill = g)), fill = ink(0.6), colour = maybe(0.4, "black"), alpha = veil()) +
    maybe(0.2, geom_point())
})
