package store

import "syscall"

// Checking a file reads all of it. bbolt turns read-ahead off, so on a cold cache
// that would be one disk request for each page.
const mapFlags = syscall.MAP_POPULATE
