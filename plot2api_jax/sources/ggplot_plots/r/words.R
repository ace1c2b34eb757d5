# Text for axes, legends and titles. None of it depends on the geoms, so it cannot give a label away.

MEASURES <- c(
  "value", "score", "age", "income", "height", "weight", "price", "rate", "time", "distance", "response", "rating",
  "temperature", "lifeExp", "gdpPercap", "pop", "arr_delay", "dep_delay", "body_mass_g", "bill_length_mm", "total",
  "mean", "estimate", "prop", "percent", "depth", "yield", "sales", "duration", "outcome", "predicted", "residual",
  "Flipper length (mm)", "Population (millions)", "Share of votes", "Reaction time (ms)", "Concentration", "theta",
  "Median household income", "Life expectancy", "Probability", "Test score", "Elevation (m)", "mu", "log(dose)"
)
GROUPINGS <- c(
  "group", "type", "condition", "species", "name", "category", "region", "class", "model", "treatment", "key", "site",
  "status", "variable", "continent", "term", "Group", "Country", "Method", "factor(id)"
)
LEVELS <- list(
  LETTERS, letters, as.character(1:40), paste("Group", 1:30), paste0("id ", 101:140), month.abb, state.name, state.abb,
  as.character(2008:2024), rownames(mtcars), rownames(swiss), names(islands), c("female", "male"), c("FALSE", "TRUE"),
  c("control", "treatment", "placebo"), c("no", "yes"), c("low", "medium", "high", "very high"), c("pre", "post"),
  c("Africa", "Americas", "Asia", "Europe", "Oceania"), c("Adelie", "Chinstrap", "Gentoo"), paste0("b[", 1:40, "]"),
  c("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"), c("(Intercept)", MEASURES[2:24]), paste0("fit", 1:12)
)
SUBJECTS <- c(
  "Housing costs", "Survey responses", "Flights leaving New York", "Model results", "Rainfall", "Student outcomes",
  "Penguin size", "Fuel economy", "Public spending", "Election results", "Coffee ratings", "Plant growth", "Wages"
)
QUALIFIERS <- c(
  "", "", "by region", "in 2019", "since 1990", "vary widely between groups", "in the full sample", "compared",
  "before and after the change", "across study sites"
)

measure_name <- function() pick(MEASURES)
headline <- function() trimws(paste(pick(SUBJECTS), pick(QUALIFIERS)))
remark <- function() one_of(pick(SUBJECTS), measure_name(), sprintf("r = %.2f", runif(1)), pick(state.name))

categories <- function(n) {
  names <- pick(c(Filter(function(set) length(set) >= n, LEVELS), list(paste0("s", seq_len(n)))))[seq_len(n)]
  factor(names, names)
}
