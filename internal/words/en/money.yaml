reasons:
  too_many_payments:
    program: "a reservation keeps at most {{.Most}} payments"
  nothing_to_pay:
    program: "this reservation has nothing to pay and needs no card"
  no_card_no_fee:
    program: "this reservation has no card, and so no fee"
  no_cards_taken:
    program: "this cluster takes no cards; ask its operator to set up Stripe"
    guest: "cards cannot be taken online; call the venue"
  change_needs_card:
    program: "that table needs a card; book it anew and then cancel this one, or call the restaurant"
  held_until_paid:
    program: "this stay is held until its payment is reported, or staff call waive-deposit"
    staff: "this stay is held until it is paid for; record a payment, or make it firm"
    guest: "this stay is held until you have paid"
  price_rose:
    program: "the total is now {{.Total}}; show it to the guest, and ask again with a new key"
    guest: "the price has changed, so nothing was done. Please look at the new one"
    staff: "the total is now {{.Total}}, so nothing was done; check it with the guest"
  firm_stay_cheaper:
    program: "free cancellation has ended, so only the hotel can make this stay cheaper; ask it"
