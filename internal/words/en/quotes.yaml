reasons:
  bill_changed_since_quote:
    program: "the amounts have changed since you opened that page, so nothing was done; check them and choose again"
