package main

type importingCommands struct {
	Import struct {
		Restaurants importRestaurantsCommand `cmd:"" help:"Create restaurants from a CSV, xlsx or GeoJSON file."`
		Hotels      importHotelsCommand      `cmd:"" help:"Create hotels from a CSV, xlsx or GeoJSON file."`
	} `cmd:"" help:"Create venues from a file."`
}
