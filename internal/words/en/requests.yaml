reasons:
  not_http:
    program: "the request is not valid HTTP/1.1"
  body_too_large:
    program: "a body may have at most {{.KiB}} KiB, and a photo {{.PhotoMiB}} MiB"
    people: "a form may have at most {{.KiB}} KiB, and a photo {{.PhotoMiB}} MiB"
  headers_too_large:
    program: "the address and headers may have at most {{.KiB}} KiB"
  request_too_slow:
    program: "the request did not arrive within {{.Limit}}"
    people: "the request took too long to arrive; try again"
  no_such_route:
    program: "there is no such route; GET /openapi.yaml lists them"
    people: "there is no such page"
  wrong_method:
    program: "this route does not take that method; the Allow header lists those it does"
    people: "this page does not take that kind of request"
  internal_error:
    program: "this node failed to answer; retry with the same key"
    people: "something went wrong; it is safe to try again"
  unknown_parameter:
    program: "unknown parameter {{.Name}}; this route takes {{.Takes}}"
    people: "this page does not take {{.Name}}"
  parameter_twice:
    program: "{{.Field}} is given twice"
  key_too_long:
    program: "Idempotency-Key may have at most {{.Most}} characters"
    people: "this form is damaged; reload its page and send it again"
  key_required:
    program: "send an Idempotency-Key header, such as a new UUID, so that a retry cannot book twice"
    people: "this form is incomplete; reload its page and send it again"
  too_many_values:
    program: "a body may have at most {{.Entries}} entries in one list, and {{.Values}} values in all"
    people: "a list may have at most {{.Entries}} entries, and a form {{.Values}} values in all"
  not_json:
    program: "the body must be one JSON object in UTF-8, with no field given twice"
    people: "the request cannot be read"
  unknown_field:
    program: "unknown field {{.Pointer}}"
    people: "the request has a part that is not known"
  wrong_type:
    program: "the value at {{.Pointer}} has the wrong type, or is out of range"
    people: "a value is of the wrong kind, or out of range"
  not_cursor:
    program: "{{.Field}} must be a value that an earlier answer gave"
    people: "this address is out of date; start from the first page"
  not_duration:
    program: "{{.Field}} must be a duration such as 500ms or 10s, up to {{.Most}}"
  version_mismatch:
    program: "it is at version {{.Version}} now; read it again"
    people: "somebody else changed this meanwhile; check it, and try again"
