package main

// tuneGC sets the garbage collector for a node.
func tuneGC() {}
