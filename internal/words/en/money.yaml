reasons:
  too_many_payments:
    program: "a reservation keeps at most {{.Most}} payments"
