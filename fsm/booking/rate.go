package booking

import "github.com/maitred/maitred/fsm/codec"

// Rate is the rooms that a stay takes on one night, and what they cost in minor units.
type Rate struct {
	// Quantity counts all the rooms. Price is the price of each one that is not in Later.
	Price    int64
	Quantity int
	// Later lists the rooms that were added at other prices, in order of sale.
	Later []Lot
}

func (r *Rate) Fields(c *codec.Codec) {
	codec.Int(c, 1, &r.Price)
	codec.Int(c, 2, &r.Quantity)
	codec.List(c, 3, &r.Later)
}

// Lot is rooms that cost the same on a night.
type Lot struct {
	Price    int64
	Quantity int
}

func (l *Lot) Fields(c *codec.Codec) {
	codec.Int(c, 1, &l.Price)
	codec.Int(c, 2, &l.Quantity)
}

// Amount returns the night's price for all its rooms.
func (r Rate) Amount() int64 {
	amount := r.Price * int64(r.Quantity)
	for _, lot := range r.Later {
		amount += (lot.Price - r.Price) * int64(lot.Quantity)
	}
	return amount
}

// Lots returns all the night's rooms, in order of sale.
func (r Rate) Lots() []Lot {
	first := Lot{r.Price, r.Quantity}
	for _, lot := range r.Later {
		first.Quantity -= lot.Quantity
	}
	return append([]Lot{first}, r.Later...)
}

// Resized returns the rate for another number of rooms. Those that it adds cost
// price, and those that it gives up are the last that were sold.
func (r Rate) Resized(quantity int, price int64) Rate {
	var lots []Lot
	wanted := quantity
	for _, lot := range append(r.Lots(), Lot{price, quantity}) {
		lot.Quantity = min(lot.Quantity, wanted)
		wanted -= lot.Quantity
		if last := len(lots) - 1; last >= 0 && lots[last].Price == lot.Price {
			lots[last].Quantity += lot.Quantity
		} else if last < 0 || lot.Quantity > 0 {
			lots = append(lots, lot)
		}
	}
	return Rate{Price: r.Price, Quantity: quantity, Later: lots[1:]}
}
