reasons:
  credential_ended:
    program: "this token or session has been revoked or has expired"
    people: "you have been signed out; sign in again"
  no_codes_by_channel:
    program: "this service is not set up to send codes by {{.Channel}}; try your other address"
  too_many_codes_to_address:
    program: "too many codes have been sent to this address; try again in {{.Wait}} min, or use the link in your booking's message"
    people: "too many codes have been sent to this address; try again in {{.Wait}}, or use the link in your booking's message"
  too_many_codes_for_client:
    program: "too many codes have been sent for your network address; try again in {{.Wait}} min, or use the link in your booking's message"
    people: "too many codes have been sent for your network address; try again in {{.Wait}}, or use the link in your booking's message"
  too_many_codes_in_all:
    program: "too many codes have been sent by this service; try again in {{.Wait}} min, or use the link in your booking's message"
    people: "too many codes have been sent by this service; try again in {{.Wait}}, or use the link in your booking's message"
  code_spent:
    program: "this code has expired, been used, or been guessed at too often; ask for a new one"
  wrong_code:
    program: "that is not the code; guesses left: {{.GuessesLeft}}"
  principal_has_role:
    program: "this principal has the role {{.Role}}, and a principal keeps its role; choose another"
    people: "this person has the role {{.Role}}, and a role cannot change; add them as someone new"
  too_many_tokens_issued:
    program: "a manager may issue {{.Most}} tokens in all; ask an admin"
  phone_or_email:
    program: "give phone or email, and not both"
    people: "give a phone number or an email address, and not both"
  phone_needs_country:
    program: "{{.Field}} must be a whole number with its country code, such as +12025550143"
