reasons:
  currency_not_taken:
    program: "Stripe does not charge cards in {{.Currency}}; use another currency, or take no cards or prepayment"
  card_amount_too_fine:
    program: "{{.Field}} is {{.Amount}}, and a card can pay only multiples of {{.Step}}"
  card_amount_out_of_range:
    program: "{{.Field}} is {{.Amount}}, and Stripe charges only from {{.Least}} to {{.Most}}"
  no_connect:
    program: "this cluster is not set up for Stripe Connect; its operator sets MAITRED_STRIPE_CONNECT_WEBHOOK_SECRET"
    people: "this site cannot pay venues into their own Stripe accounts; ask its operator"
  account_not_connected:
    program: "no account with this ID is connected to the cluster's Stripe account"
  bad_platform_fee:
    program: "{{.Field}} must be from 0 to {{.Most}}, with at most two decimals"
  account_cannot_charge:
    program: "the venue's Stripe account cannot take charges yet; its manager must finish Stripe's onboarding"
    guest: "this booking needs a card, and the venue cannot take cards online at the moment; please call it"
    staff: "the venue's Stripe account cannot take charges yet; a manager can finish setting it up under Payments"
  stripe_refused:
    program: "Stripe refused with the code {{.Code}}; the operator can see why in the logs of Stripe's dashboard"
  stripe_unavailable:
    program: "Stripe could not be asked ({{.Code}}); try again"
  payment_not_recorded_yet:
    program: "this payment is not on the bill yet; send the event again"
