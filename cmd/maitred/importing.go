package main

type importingCommands struct {
	Import importCommands `cmd:"" help:"Fill the book from a CSV, xlsx or GeoJSON file."`
	Export exportCommand  `cmd:"" help:"Write reservations as CSV or Parquet."`
}

type importCommands struct {
	Restaurants importRestaurantsCommand `cmd:"" help:"Create restaurants from a CSV, xlsx or GeoJSON file."`
	Hotels      importHotelsCommand      `cmd:"" help:"Create hotels from a CSV, xlsx or GeoJSON file."`
	Rooms       importRoomsCommand       `cmd:"" help:"Create hotels' room types from a CSV or xlsx file."`
}

func (importCommands) Help() string {
	return examples("maitred import hotels paris.csv --dry-run", "maitred import rooms rooms.xlsx --hotel astoria")
}
