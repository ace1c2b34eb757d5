# Runs each script named on the command line and writes SCRIPT.log, with one line for each thing that happened.
library(ggplot2)
watched <- grep("^(geom_|coord_|facet_|annotate$)", getNamespaceExports("ggplot2"), value = TRUE)

run <- function(script) {
  events <- character()
  note <- function(...) events <<- c(events, gsub("\n", " ", paste(...)))
  spies <- new.env()
  for (name in watched) local({
    called <- name
    makeActiveBinding(called, function() {
      note("call", called)
      getExportedValue("ggplot2", called)
    }, spies)
  })
  session <- new.env(parent = spies)

  png(paste0(script, ".png"), width = 640, height = 400)
  on.exit(dev.off())
  tryCatch(
    {
      last <- source(script, local = session, print.eval = TRUE)$value
      # A layer that ends up with no rows is dropped in silence.
      if (inherits(last, "ggplot")) {
        for (layer in ggplot_build(last)$data) note("rows", nrow(layer))
      }
    },
    error = function(problem) note("problem", conditionMessage(problem)),
    warning = function(problem) note("problem", conditionMessage(problem))
  )
  writeLines(events, paste0(script, ".log"))
}

options(lifecycle_verbosity = "warning")
for (script in commandArgs(TRUE)) run(script)
