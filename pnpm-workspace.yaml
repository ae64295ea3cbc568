packages:
  - packages/*
  - apps/*
  - examples
