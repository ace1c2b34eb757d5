# Each line of input is a width and a height in inches, a resolution, and a script in hexadecimal.
# Each line of output is "drawn" and the picture's path, or "rejected" and the error or warning.
reply <- function(...) {
  cat(paste(gsub("[[:space:]]+", " ", c(...)), collapse = "\t"), "\n", sep = "")
  flush(stdout())
}

needed <- c("ggplot2", "patchwork", "ragg", "hexbin", "maps", "MASS", "quantreg", "sf")
absent <- needed[!nzchar(vapply(needed, function(name) system.file(package = name), ""))]
if (length(absent)) {
  reply("missing", absent)
  quit()
}

paint <- function(request, path) {
  size <- as.numeric(request[1:3])
  digits <- request[4]
  starts <- seq(1, nchar(digits), by = 2)
  script <- rawToChar(as.raw(strtoi(substring(digits, starts, starts + 1), 16)))
  ragg::agg_png(path, size[1], size[2], units = "in", res = size[3])
  on.exit(dev.off())
  set.seed(0)
  print(eval(parse(text = script, encoding = "UTF-8"), new.env()))
  c("drawn", path)
}

input <- file("stdin", "r")
path <- tempfile(fileext = ".png")
rejected <- function(condition) c("rejected", conditionMessage(condition))
reply("ready")
while (length(line <- readLines(input, 1))) {
  reply(tryCatch(paint(strsplit(line, " ")[[1]], path), error = rejected, warning = rejected))
}
