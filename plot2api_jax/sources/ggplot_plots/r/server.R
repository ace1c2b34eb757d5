# Reads "recipe seed shapes" lines until its input closes, and answers each with one tab-separated line.

reply <- function(...) {
  cat(paste(gsub("[\t\r\n]+", " ", c(...)), collapse = "\t"), "\n", sep = "")
  flush(stdout())
}

# Loading everything now keeps a package's start-up from disturbing the random numbers of the first plot to need it.
needed <- c("ggplot2", "ragg", "hexbin", "maps", "MASS", "quantreg", "sf")
present <- vapply(needed, function(name) suppressMessages(requireNamespace(name, quietly = TRUE)), logical(1))
if (!all(present)) {
  reply("missing", needed[!present])
  quit(save = "no")
}
suppressMessages({
  library(ggplot2)
  library(maps)
  invisible(sf::sf_use_s2(FALSE))
})
# Deprecations warn once a process, which would make a picture depend on the ones before it.
options(lifecycle_verbosity = "quiet")

recipes <- list()
recipe <- function(name, weight, make) recipes[[name]] <<- list(weight = weight, make = make)

folder <- commandArgs(trailingOnly = TRUE)[1]
parts <- c("chance.R", "words.R", "tables.R", "geography.R", "marks.R", "style.R", "labels.R", "shapes.R")
for (file in c(file.path(folder, parts), list.files(file.path(folder, "recipes"), "[.]R$", full.names = TRUE))) {
  source(file)
}

# The resolution is fixed because ggplot2 caches font metrics without regard to it.
DPI <- 96

render <- function(name, seed, path, shapes) {
  set.seed(seed)
  plot <- recipes[[name]]$make()
  inches <- figure_size(attr(plot$data, "shape"))
  plot <- dress(plot)
  ragg::agg_ppm(path, inches[1], inches[2], units = "in", res = DPI, background = "white")
  on.exit(graphics.off())
  built <- ggplot_build(plot)
  table <- ggplot_gtable(built)
  grid::grid.draw(table)
  if (shapes) writeLines(plot_shapes(built, table), paste0(path, ".shapes"))
  plot_labels(built)
}

# A line of single points draws nothing, and ggplot2 says so with a mere message.
screen_message <- function(condition) {
  if (grepl("only one", conditionMessage(condition))) stop(conditionMessage(condition))
  invokeRestart("muffleMessage")
}

serve <- function() {
  path <- tempfile(fileext = ".ppm")
  requests <- file("stdin", "r")
  reply("ready", paste0(names(recipes), "=", vapply(recipes, `[[`, numeric(1), "weight")))
  while (length(line <- readLines(requests, 1))) {
    request <- strsplit(line, " ")[[1]]
    reject <- function(condition) c("rejected", conditionMessage(condition))
    reply(tryCatch(
      c("drawn", path, withCallingHandlers(
        render(request[1], as.integer(request[2]), path, as.logical(request[3])), message = screen_message
      )),
      error = reject, warning = reject
    ))
  }
}

serve()
