cli_sources = files(
)
