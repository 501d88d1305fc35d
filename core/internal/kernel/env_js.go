package kernel

// A browser has no environment, and package os would add 77 kB to the module.
func requested() string { return "" }
