# Data for the recipes, under fixed column names: x, y and z are numbers; lo and hi bound y; g and k are categories;
# h is a category of two or three levels. A table with a column f is faceted by it. `dress` swaps these names for
# the table's "titles", or for invented ones.

STOCK <- list(
  list(data = mpg, numbers = c("displ", "hwy", "cty"), g = c("class", "drv", "cyl"), h = c("drv", "year"), weight = 5),
  list(data = diamonds, numbers = c("carat", "price", "depth"), g = c("cut", "color", "clarity"), weight = 4),
  list(data = mtcars, numbers = c("wt", "mpg", "hp", "disp"), g = c("cyl", "gear"), h = c("am", "vs"), weight = 3),
  list(data = iris, numbers = names(iris)[1:4], g = "Species", h = "Species", weight = 2.5),
  list(data = faithful, numbers = c("waiting", "eruptions"), weight = 1),
  list(data = midwest, numbers = c("percollege", "percbelowpoverty", "area"), g = "state", h = "inmetro", weight = 1),
  list(data = msleep, numbers = c("sleep_total", "sleep_rem"), g = "vore", weight = 0.4),
  list(data = airquality, numbers = c("Temp", "Ozone", "Wind"), g = "Month", weight = 0.7),
  list(data = ChickWeight, numbers = c("weight", "Time"), g = "Diet", weight = 0.4),
  list(data = quakes, numbers = c("mag", "stations", "depth"), weight = 0.3),
  list(data = MASS::Boston, numbers = c("lstat", "medv", "rm"), h = "chas", weight = 0.4)
)

shaped <- function(data, shape) structure(data, shape = shape)
titled <- function(data, ...) structure(data, titles = c(...))
panel_count <- function(p) if (chance(p)) pick(c(2, 3, 4, 6, 8, 9), c(8, 6, 5, 2, 0.5, 0.5)) else 1
random_units <- function(values) values * pick(c(0.1, 1, 1, 3, 10, 20, 100, 2000))

in_panels <- function(p, make) {
  panels <- panel_count(p)
  if (panels == 1) return(make())
  do.call(rbind, lapply(categories(panels), function(panel) cbind(make(), f = panel)))
}

random_values <- function(n) {
  one_of(
    rnorm(n, 4), rnorm(n), rnorm(n, 6), runif(n, 0, 5), rgamma(n, between(1, 5)), rlnorm(n, 0, between(0.3, 0.9)),
    rnorm(n, sample(c(3, between(5, 8)), n, TRUE)), 5 * rbeta(n, between(1, 6), between(1, 4))
  )
}

# A smooth response to `x`, of about unit spread.
random_trend <- function(x) {
  u <- unit_range(x)
  pick(c(-3, 3, 3)) * one_of(
    u, u, u * runif(1), u^2, sqrt(u), plogis(between(5, 14) * (u - runif(1, 0.3, 0.7))), exp(-4 * u),
    sin(between(3, 10) * u + between(0, 6)) / 2, 3 * (u - between(0.3, 0.7))^2
  )
}

stock_observations <- function(n) {
  stock <- pick(STOCK, vapply(STOCK, `[[`, numeric(1), "weight"))
  numbers <- rep_len(maybe(0.6, stock$numbers, sample(stock$numbers)), 3)
  columns <- c(x = numbers[1], y = numbers[2], z = numbers[3])
  for (role in c("g", "h")) if (!is.null(stock[[role]])) columns[role] <- pick(stock[[role]])
  data <- some_rows(stock$data, if (nrow(stock$data) > 1000) 3 * n else max(n, 300))
  data <- stats::na.omit(setNames(as.data.frame(data)[columns], names(columns)))
  if (is.null(data$h)) data$h <- categories(2)[1 + (data$z > median(data$z))]
  if (is.null(data$g)) data$g <- data$h
  data[c("g", "h")] <- lapply(data[c("g", "h")], factor)
  titled(data, columns)
}

invented_observations <- function(n) {
  groups <- how_many(2, 7)
  g <- sample(rep_len(rep(categories(groups), sample(2:4, groups, TRUE)), n))
  h <- sample(rep_len(categories(pick(c(2, 2, 3))), n))
  x <- random_values(n) + rnorm(groups, 0, between(0, 1.2))[g]
  noise <- one_of(rnorm(n), rnorm(n), rnorm(n) * (0.3 + 2 * unit_range(x)), rexp(n)) * log_between(0.2, 1.5)
  y <- random_trend(x) + noise + rnorm(groups, 0, between(0, 1.5))[g] + as.integer(h) * runif(1) + pick(c(0, 6))
  data.frame(x = random_units(x), y = random_units(y), z = random_units(unit_range(y + rnorm(n))), g, h)
}

observations <- function(n = how_many(40, 700), facets = 0.1, stock = 0.45) {
  data <- maybe(stock, stock_observations(n), invented_observations(n))
  if (chance(facets)) {
    data$f <- if (nrow(data) < 100) data$h else one_of(data$g, data$h, sample(rep_len(categories(4), nrow(data))))
  }
  data
}

rounded <- function(values, levels) {
  step <- signif(diff(range(values)) / levels, 1)
  round(values / step) * step
}

with_interval <- function(data, width = log_between(0.05, 0.35)) {
  half <- max(abs(data$y)) * width * runif(nrow(data), pick(c(0.2, 0.6, 0.9)), 1)
  data$lo <- data$y - half
  data$hi <- data$y + half * pick(c(1, 1, 1, 1.4))
  data
}

# One number and its interval for each category g and group h.
estimates <- function(n = how_many(3, 12), groups = 1, signed = FALSE, facets = 0.1, sorted = chance(0.4)) {
  cells <- expand.grid(g = categories(n), h = categories(groups))
  unit <- random_units(1)
  with_interval(in_panels(facets, function() {
    y <- if (signed) rnorm(n, between(-0.5, 1)) else one_of(runif(n, 1, 5), rgamma(n, 2) + 0.2, runif(n, 3, 5))
    if (sorted) y <- sort(y)
    cbind(cells, x = as.integer(cells$g), y = unit * y * runif(nrow(cells), 0.75 + 0.25 * (groups == 1), 1))
  }))
}

stock_series <- function(groups) {
  if (groups == 1) {
    column <- pick(c("unemploy", "psavert", "uempmed", "pce"))
    rows <- maybe(0.6, seq_len(nrow(economics)), sample.int(450, 1) + 0:how_many(20, 100))
    data <- data.frame(x = economics$date[rows], y = economics[[column]][rows], g = factor("US"))
    return(titled(data, x = "date", y = column))
  }
  cities <- sample(c("Austin", "Dallas", "Houston", "Abilene", "Amarillo", "Bay Area", "Arlington"), min(groups, 7))
  rows <- txhousing[txhousing$city %in% cities, ]
  titled(data.frame(x = rows$date, y = rows$sales, g = factor(rows$city)), x = "date", y = "sales", g = "city")
}

# Values along an evenly spaced x, for each group g.
series <- function(n = how_many(8, 200), groups = maybe(0.5, 1, how_many(2, 5)), facets = 0.1, stock = 0.15) {
  if (chance(stock)) return(stock_series(groups))
  axis <- pick(c("year", "date", "time", "age"))
  x <- switch(axis, year = 2020 - n:1, date = as.Date("2012-01-01") + pick(c(1, 7, 30)) * 1:n, seq_len(n))
  names <- categories(groups)
  kind <- sample.int(4, 1)
  unit <- random_units(1)
  data <- in_panels(facets, function() {
    do.call(rbind, lapply(names, function(g) {
      y <- switch(kind, cumsum(rnorm(n)), cumsum(rnorm(n, 0.6)), random_trend(1:n) + rnorm(n, 0, 0.2),
                  sin(1:n * between(0.1, 0.6)) + rnorm(n, 0, 0.4))
      data.frame(x, y = unit * (unit_range(y) * between(1, 3) + between(0.1, 2)), g)
    }))
  })
  titled(data, x = axis)
}

# Model predictions: smooth curves whose bands widen away from the middle.
predictions <- function(groups = maybe(0.55, 1, how_many(2, 3)), facets = 0.2) {
  u <- seq(0, 1, length.out = 40)
  x <- random_units(u + pick(c(0, -0.5, 1)))
  names <- categories(groups)
  width <- log_between(0.12, 0.7)
  in_panels(facets, function() {
    do.call(rbind, lapply(names, function(g) {
      y <- random_trend(u) * between(0.4, 1) + rnorm(1, 3, 0.6)
      half <- width * sqrt(0.2 + 4 * (u - between(0.1, 0.6))^2)
      data.frame(x, y, lo = y - half, hi = y + half, g)
    }))
  })
}

hills <- function(x, y, n = how_many(1, 6)) {
  Reduce(`+`, lapply(seq_len(n), function(i) {
    across <- (x - between(0.15, 0.85)) / between(0.1, 0.35)
    between(0.4, 1) * exp(-across^2 - ((y - between(0.2, 0.8)) / between(0.1, 0.35) + between(-1, 1) * across)^2)
  }))
}

# Fractal noise, which passes for elevation or land cover.
terrain <- function(columns, rows, roughness = between(1, 2.1)) {
  folded <- function(n) pmin(0:(n - 1), n:1)
  frequency <- sqrt(outer(folded(columns)^2, folded(rows)^2, "+")) + 1
  as.vector(Re(fft(fft(matrix(rnorm(columns * rows), columns)) / frequency^roughness, inverse = TRUE)))
}

surface <- function(n = how_many(25, 60), stock = 0.3) {
  if (chance(stock)) {
    return(maybe(
      0.55,
      titled(with(faithfuld, data.frame(x = waiting, y = eruptions, z = density)),
             x = "waiting", y = "eruptions", z = "density"),
      cbind(expand.grid(x = 1:87, y = 1:61), z = as.vector(volcano))
    ))
  }
  grid <- expand.grid(x = seq(0, 1, length.out = n), y = seq(0, 1, length.out = n))
  units <- c(random_units(1), random_units(1))
  in_panels(0.08, function() {
    x <- grid$x
    y <- grid$y
    z <- one_of(hills(x, y), hills(x, y, 1), terrain(n, n, 3), sin(between(3, 9) * x) * cos(between(3, 9) * y),
                (x - runif(1))^2 + between(-2, 2) * (y - runif(1))^2 + x * y)
    data.frame(x = x * units[1], y = y * units[2], z = unit_range(z))
  })
}
