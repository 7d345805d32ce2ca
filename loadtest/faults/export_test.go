package faults

// Kinds names the faults that a run with this config would use.
func Kinds(config Config) (names []string) {
	kinds, _ := config.choose(map[string]string{})
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}
