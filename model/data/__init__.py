"""Data sets: the built-in ones, tables from files, features, and the problem that they pose."""
