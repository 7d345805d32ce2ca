reasons:
  reference_has_other_amount:
    program: "a payment of {{.Amount}} has this reference already; void it, or use another reference"
  refund_has_other_amount:
    program: "a refund of {{.Amount}} has this reference already; give each refund its own refund_reference"
    people: "a refund of {{.Amount}} has this reference already; use another"
  reference_voided:
    program: "what had this reference was voided; use another reference"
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
