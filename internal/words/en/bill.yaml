reasons:
  reference_has_other_amount:
    program: "a payment of {{.Amount}} has this reference already; void it, or use another reference"
  refund_has_other_amount:
    program: "a refund of {{.Amount}} has this reference already; give each refund its own refund_reference"
    people: "a refund of {{.Amount}} has this reference already; use another"
  reference_voided:
    program: "the payment or refund with this reference was voided; use another reference"
  no_such_payment:
    program: "no payment with this reference has succeeded on this reservation"
    people: "this booking has no such payment"
  no_such_refund:
    program: "this payment has no refund with that reference"
  refund_too_large:
    program: "at most {{.Most}} of this payment is left to refund"
  refund_under_way:
    program: "Stripe is being asked to refund this payment; wait for its answer, or the guest may be paid twice"
  cannot_void_stripe:
    program: "Stripe moved this money, so it cannot be voided"
  void_refunds_first:
    program: "this payment has been refunded in whole or in part; void its refunds first"
  too_many_refunds:
    program: "a reservation keeps at most {{.Most}} refunds"
  too_many_lines:
    program: "at most {{.Most}} lines can be added to a bill"
  table_has_no_nights:
    program: "{{.Field}} takes a percent: a table has no nights"
  cancel_steps_out_of_order:
    program: "each step of {{.Field}} must be nearer the start than the one before it, and keep more"
  free_cancel_differs:
    program: "the first step of cancellation ends free cancellation; leave out free_cancel_hours, or make it {{.Hours}}"
    people: "free cancellation ends with the first cancellation step, {{.Hours}} before check-in"
  deposit_asks_nobody:
    program: "{{.Field}} needs from_party, weekdays or dates; from_party 1 asks everyone"
    people: "say who pays {{.Field}}: parties from a size, or those on some weekdays or dates"
  deposit_has_no_name:
    program: "deposit has no name; a menu belongs in prepaid_menus"
    people: "a deposit has no name; add a prepaid menu instead"
  deposit_required:
    program: "that table needs a deposit; book it anew and then cancel this one, or call the restaurant"
  awaits_no_payment:
    program: "this hold is not waiting for a payment"
  firm_is_for_bookings:
    program: "firm is not for a hold or the waitlist"
    people: "a hold or a place on the waitlist cannot be firm"
  other_currency:
    program: "this bill is in {{.Currency}}, and takes no other currency"
  no_bill:
    program: "this table has no price, so it takes no amount; a manager can add a line to its bill first"
  hold_has_no_bill:
    program: "this table is only held; book it before adding to its bill"
  only_credits_after_cancelling:
    program: "a cancellation or a no-show takes only a line with a negative amount, which refunds that much"
  total_unchanged:
    program: "the total is {{.Total}} already"
  goodwill_needs_refund:
    program: "goodwill is for a refund with an amount"
  refund_reference_needs_refund:
    program: "refund_reference is for the outcomes refunded and voided"
    people: "only a refund has a refund's reference"
  void_takes_no_amount:
    program: "voiding takes no amount: void the whole entry, and then record the right one"
  charge_is_for_stays:
    program: "charge is for a stay, and this is a table"
    people: "a table has no nights to charge for"

fields:
  cancellation: the cancellation terms
  cancellation.hours_before: the time before check-in
  cancellation.nights: the nights kept
  cancellation.percent: the percentage kept
  deposit: the deposit
  deposit.cancellation: the cancellation terms
  deposit.cancellation.hours_before: the time before the table
  deposit.cancellation.percent: the percentage kept
  deposit.from_party: the smallest party that pays a deposit
  deposit.hold_seconds: the time to pay
  deposit.nights: the nights paid in advance
  deposit.per_guest: the deposit for each guest
  deposit.percent: the percentage paid in advance
  pay_within_hours: the time to pay for a phone booking
  prepaid_menus: the prepaid menu
  prepaid_menus.cancellation: the menu's cancellation terms
  prepaid_menus.cancellation.hours_before: the time before the table
  prepaid_menus.cancellation.percent: the percentage kept
  prepaid_menus.from_party: the smallest party that prepays the menu
  prepaid_menus.hold_seconds: the time to pay
  prepaid_menus.name: the menu's name
  prepaid_menus.per_guest: the menu's price for each guest
