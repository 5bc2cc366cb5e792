"""The charts: plotext, and the raster that it draws on. Nothing here imports Textual."""
