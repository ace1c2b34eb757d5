# Outlines from the maps package, as tables and as simple features.

STATES <- c("california", "texas", "iowa", "ohio", "michigan", "new york", "georgia", "oregon", "illinois", "arizona")
COUNTRIES <- list(
  "UK", "Japan", "Brazil", "India", "South Africa", "Mexico", "China", "Germany",
  c("Spain", "Portugal", "Germany", "Italy", "Poland", "Austria", "Switzerland", "Belgium", "Czech Republic", "France"),
  c("Brazil", "Argentina", "Peru", "Bolivia", "Colombia", "Venezuela", "Paraguay", "Uruguay"),
  c("Kenya", "Tanzania", "Uganda", "Ethiopia", "Somalia", "Sudan", "South Sudan", "Chad", "Egypt", "Libya")
)

# A figure 384 pixels wide cannot show specks or close vertices, and they take most of the drawing time.
simplified <- function(outline) {
  step <- max(diff(range(outline$long)), diff(range(outline$lat))) / 250
  outline <- outline[!duplicated(paste(outline$group, round(outline$long / step), round(outline$lat / step))), ]
  outline[ave(outline$long, outline$group, FUN = length) >= 5, ]
}

read_outline <- function(database, regions = ".") {
  remembered(paste(c(database, regions), collapse = " "), {
    outline <- map_data(database, regions)
    outline$id <- if (database == "county") paste(outline$region, outline$subregion) else outline$region
    simplified(outline[c("long", "lat", "group", "id")])
  })
}

# Columns long, lat, group and id, with a value z and a category g for each id.
regions <- function() {
  outline <- one_of(
    read_outline("state"), read_outline("state"), read_outline("state"), read_outline("world"), read_outline("world"),
    read_outline("county", pick(STATES)), read_outline("county", pick(STATES)), read_outline("world", pick(COUNTRIES)),
    read_outline("world", pick(COUNTRIES)), read_outline(pick(c("france", "italy", "nz", "usa")))
  )
  id <- factor(outline$id)
  outline$z <- random_units(random_values(nlevels(id)))[id]
  outline$g <- sample(categories(how_many(3, 6)), nlevels(id), TRUE)[id]
  shaped(outline, "map")
}

places <- function(outline, n = how_many(8, 200)) {
  rows <- outline[sample.int(nrow(outline), n, TRUE), ]
  spread <- diff(range(outline$lat)) / 50
  data.frame(long = rows$long + rnorm(n, 0, spread), lat = rows$lat + rnorm(n, 0, spread), z = rexp(n) * 100)
}

as_features <- function(outline) {
  shapes <- lapply(split(outline, outline$id), function(region) {
    rings <- lapply(split(region, region$group), function(part) cbind(part$long, part$lat)[c(seq_len(nrow(part)), 1), ])
    sf::st_multipolygon(lapply(unname(rings), list))
  })
  sf::st_sfc(unname(shapes), crs = 4326)
}

north_carolina <- function() {
  remembered("nc", sf::st_geometry(sf::st_read(system.file("shape/nc.shp", package = "sf"), quiet = TRUE)))
}

feature_table <- function(geometry) {
  n <- length(geometry)
  z <- random_units(random_values(n))
  shaped(sf::st_sf(data.frame(z, g = sample(categories(how_many(2, 6)), n, TRUE)), geometry = geometry), "map")
}

# Wandering lines in a small patch of the globe, like roads or rivers.
streets <- function(corner, n = how_many(10, 150)) {
  heading <- between(0, pi)
  lines <- lapply(seq_len(n), function(i) {
    angle <- heading + pick(0:3) * pi / 2 + cumsum(rnorm(8, 0, 0.2))
    step <- log_between(0.0005, 0.005)
    start <- corner + rnorm(2, 0, 0.012)
    sf::st_linestring(cbind(start[1] + step * cumsum(cos(angle)), start[2] + step * cumsum(sin(angle))))
  })
  sf::st_sfc(lines, crs = 4326)
}
