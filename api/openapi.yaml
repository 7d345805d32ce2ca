openapi: 3.0.3
info:
  title: maitred
  version: "1"
  description: |
    Books restaurant tables and hotel rooms. Any node takes any request.

    A body is one JSON object of at most 512 KiB, and the address and headers take at most 8 KiB.
    Unknown fields and parameters are refused, and a value past its bound is refused, never clamped.
    An empty parameter counts as missing. Text is trimmed, and may not contain control characters.
    A token that is sent must be valid, even where none is needed.
servers:
  - url: /
security:
  - token: []
tags:
  - name: restaurants
  - name: reservations
  - name: cluster

paths:
  /v1/restaurants:
    post:
      operationId: createRestaurant
      tags: [restaurants]
      summary: Create a restaurant
      description: Refused with `exists` if any venue has or had the ID.
      parameters:
        - $ref: '#/components/parameters/IdempotencyKey'
        - $ref: '#/components/parameters/dry_run'
      requestBody: {$ref: '#/components/requestBodies/Restaurant'}
      responses:
        '200': {$ref: '#/components/responses/Restaurant'}
        '201': {$ref: '#/components/responses/Restaurant'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listRestaurants
      tags: [restaurants]
      summary: List restaurants in order of creation
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/consistency'
        - $ref: '#/components/parameters/min_index'
        - $ref: '#/components/parameters/max_stale'
      responses:
        '200': {$ref: '#/components/responses/Restaurants'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/restaurants/{id}:
    parameters:
      - $ref: '#/components/parameters/id'
    get:
      operationId: getRestaurant
      tags: [restaurants]
      summary: Read a restaurant
      description: Without a token, `blocks` is left out.
      security: [{}, {token: []}]
      parameters:
        - $ref: '#/components/parameters/consistency'
        - $ref: '#/components/parameters/min_index'
        - $ref: '#/components/parameters/max_stale'
      responses:
        '200': {$ref: '#/components/responses/Restaurant'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: replaceRestaurant
      tags: [restaurants]
      summary: Replace a restaurant's whole document
      description: >-
        Never cancels a booking. Dropping a table size or changing the time zone under coming
        bookings is refused with `has_reservations`.
      parameters:
        - $ref: '#/components/parameters/IdempotencyKey'
        - $ref: '#/components/parameters/IfMatch'
        - $ref: '#/components/parameters/dry_run'
      requestBody: {$ref: '#/components/requestBodies/Restaurant'}
      responses:
        '200': {$ref: '#/components/responses/Restaurant'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteRestaurant
      tags: [restaurants]
      summary: Delete a restaurant
      description: Refused with `has_reservations` under coming bookings. Past ones stay readable.
      parameters:
        - $ref: '#/components/parameters/IdempotencyKey'
        - $ref: '#/components/parameters/IfMatch'
      responses:
        '204': {$ref: '#/components/responses/Nothing'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/restaurants/{id}/availability:
    get:
      operationId: getAvailability
      tags: [restaurants]
      summary: List the times at which a party can book on a service day
      security: [{}, {token: []}]
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/date'
        - {name: party, in: query, required: true, schema: {$ref: '#/components/schemas/Party'}}
        - name: source
          in: query
          description: '`phone` needs a token, and ignores the notice and the pause.'
          schema: {type: string, enum: [online, phone], default: online}
        - $ref: '#/components/parameters/consistency'
        - $ref: '#/components/parameters/min_index'
        - $ref: '#/components/parameters/max_stale'
      responses:
        '200': {$ref: '#/components/responses/Availability'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/restaurants/{id}/plan:
    get:
      operationId: getPlan
      tags: [restaurants]
      summary: Count the tables taken in each quarter hour of a service day
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/date'
        - $ref: '#/components/parameters/consistency'
        - $ref: '#/components/parameters/min_index'
        - $ref: '#/components/parameters/max_stale'
      responses:
        '200': {$ref: '#/components/responses/Plan'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/search/restaurants:
    get:
      operationId: searchRestaurants
      tags: [restaurants]
      summary: Find restaurants that have an open time
      description: >-
        Needs a position or `q`. The nearest come first or, with `q`, the best matches. With `q`,
        `at` and `party` may both be left out, to match on text and place alone.
      security: [{}, {token: []}]
      parameters:
        - $ref: '#/components/parameters/q'
        - $ref: '#/components/parameters/lat'
        - $ref: '#/components/parameters/lng'
        - $ref: '#/components/parameters/radius_m'
        - {name: at, in: query, description: A wall time is read in each restaurant's own zone., schema: {$ref: '#/components/schemas/Moment'}}
        - {name: party, in: query, schema: {$ref: '#/components/schemas/Party'}}
        - {name: window, in: query, description: 'Minutes either side of `at`, inclusive.', schema: {type: integer, minimum: 0, maximum: 720, default: 30}}
        - {name: cuisine, in: query, description: Ignores case., schema: {type: string, maxLength: 100}}
        - $ref: '#/components/parameters/searchLimit'
        - $ref: '#/components/parameters/consistency'
        - $ref: '#/components/parameters/min_index'
        - $ref: '#/components/parameters/max_stale'
      responses:
        '200': {$ref: '#/components/responses/RestaurantResults'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/reservations:
    post:
      operationId: book
      tags: [reservations]
      summary: Book
      description: >-
        A repeat of the key answers 201 with the reservation as it stands now. A refusal that depends
        on the time or the state is final for its key for 24 hours.
      parameters:
        - {name: Idempotency-Key, in: header, required: true, schema: {$ref: '#/components/schemas/Key'}}
      requestBody: {$ref: '#/components/requestBodies/Booking'}
      responses:
        '201': {$ref: '#/components/responses/Reservation'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: listReservations
      tags: [reservations]
      summary: List reservations, active or past, in order of creation
      description: A filtered page may be short or empty and still have a `next`.
      parameters:
        - {name: restaurant_id, in: query, schema: {$ref: '#/components/schemas/ID'}}
        - {name: date, in: query, description: A table's service day., schema: {$ref: '#/components/schemas/Date'}}
        - {name: status, in: query, schema: {$ref: '#/components/schemas/Status'}}
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/consistency'
        - $ref: '#/components/parameters/min_index'
        - $ref: '#/components/parameters/max_stale'
      responses:
        '200': {$ref: '#/components/responses/Reservations'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/reservations/{id}:
    parameters:
      - $ref: '#/components/parameters/id'
    post:
      operationId: bookWithID
      tags: [reservations]
      summary: Book under your own ID, which is also the key
      description: Refused with `exists` if another caller's reservation, or a generated one, has the ID.
      requestBody: {$ref: '#/components/requestBodies/Booking'}
      responses:
        '201': {$ref: '#/components/responses/Reservation'}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getReservation
      tags: [reservations]
      summary: Read a reservation, active or past
      parameters:
        - $ref: '#/components/parameters/consistency'
        - $ref: '#/components/parameters/min_index'
        - $ref: '#/components/parameters/max_stale'
      responses:
        '200': {$ref: '#/components/responses/Reservation'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: cancel
      tags: [reservations]
      summary: Cancel
      description: A repeat changes nothing. Refused with `wrong_status` once the guest has arrived.
      parameters:
        - $ref: '#/components/parameters/IdempotencyKey'
        - $ref: '#/components/parameters/IfMatch'
        - {name: by, in: query, description: Becomes the `cancel_reason`., schema: {type: string, enum: [guest, venue], default: guest}}
      responses:
        '200': {$ref: '#/components/responses/Reservation'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/cluster:
    get:
      operationId: getCluster
      tags: [cluster]
      summary: Describe the cluster as this node sees it, with or without a quorum
      description: Waits at most a second for nodes that do not answer.
      responses:
        '200': {$ref: '#/components/responses/Cluster'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/cluster/nodes/{id}:
    delete:
      operationId: removeNode
      tags: [cluster]
      summary: Take a member out of the cluster
      description: >-
        Refused with `would_lose_quorum` if too few voters would be up without it. A repeat gets
        `not_found`. A leader hands over first, and a removed node exits.
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '204': {$ref: '#/components/responses/Nothing'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/cluster/verify:
    post:
      operationId: verifyCluster
      tags: [cluster]
      summary: Compare the replicas and recount every counter
      description: Takes up to 4 minutes. A replica that differs from the majority stops serving.
      responses:
        '200': {$ref: '#/components/responses/Verification'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/cluster/backup:
    get:
      operationId: getBackup
      tags: [cluster]
      summary: Stream a backup file
      description: The file ends in its checksum, which `maitred check-backup` and `maitred restore` check.
      parameters:
        - name: consistency
          in: query
          description: '`stale` needs no quorum, and may lack the newest writes.'
          schema: {type: string, enum: [strong, stale], default: strong}
      responses:
        '200': {$ref: '#/components/responses/File'}
        default: {$ref: '#/components/responses/Problem'}

  /v1/cluster/profiles/{name}:
    get:
      operationId: getProfile
      tags: [cluster]
      summary: Profile this node, for `go tool pprof`
      parameters:
        - {name: name, in: path, required: true, schema: {type: string, enum: [cpu, heap, allocs, goroutine]}}
        - {name: seconds, in: query, description: How long a CPU profile runs., schema: {type: integer, minimum: 1, maximum: 60, default: 10}}
      responses:
        '200': {$ref: '#/components/responses/File'}
        default: {$ref: '#/components/responses/Problem'}

  /healthz:
    get:
      operationId: getHealth
      tags: [cluster]
      summary: Answer while the process is alive
      security: []
      responses:
        '200': {$ref: '#/components/responses/Health'}

  /readyz:
    get:
      operationId: getReadiness
      tags: [cluster]
      summary: Answer 200 while this node is caught up and in touch with a leader
      security: []
      responses:
        '200': {$ref: '#/components/responses/Health'}
        default: {$ref: '#/components/responses/Problem'}

  /metrics:
    get:
      operationId: getMetrics
      tags: [cluster]
      summary: Read this node's metrics
      responses:
        '200':
          description: Prometheus text. Every name starts with `maitred_`.
          content: {text/plain: {}}
        default: {$ref: '#/components/responses/Problem'}

  /openapi.yaml:
    get:
      operationId: getDescription
      tags: [cluster]
      summary: Read this description
      security: []
      responses:
        '200':
          description: OpenAPI 3.0.
          content: {application/yaml: {}}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    id: {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/ID'}}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        For 24 hours, a repeat by the same caller on any node gets the first outcome, with the
        resource as it stands now. Another request with the key gets `idempotency_key_reused`.
      schema: {$ref: '#/components/schemas/Key'}
    IfMatch:
      name: If-Match
      in: header
      description: One `ETag`, or `*`. Another version gets `version_mismatch`.
      schema: {type: string, example: '"3"'}
    dry_run:
      name: dry_run
      in: query
      description: Checks the write and changes nothing. What would succeed answers 200.
      schema: {type: boolean, default: false}
    consistency:
      name: consistency
      in: query
      description: >-
        `strong` is linearizable, and is the default where a token is needed. `stale` answers from
        this node's copy, and is the default elsewhere.
      schema: {type: string, enum: [strong, stale]}
    min_index:
      name: min_index
      in: query
      description: A `Maitred-Index` that the answer must reflect. The node waits for it for under 5 s.
      schema: {type: integer, format: int64, minimum: 0}
    max_stale:
      name: max_stale
      in: query
      description: A duration such as `500ms` or `5m`, up to `720h`. An older copy gets `too_stale`.
      schema: {type: string, default: 10s}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 100}}
    cursor: {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
    date:
      name: date
      in: query
      required: true
      description: A service day. Hours past midnight belong to the day on which they began.
      schema: {$ref: '#/components/schemas/Date'}
    q:
      name: q
      in: query
      description: >-
        Words of a name or an address: at most 24, in 256 bytes. Ignores case and accents, completes
        a prefix and forgives misspellings.
      schema: {type: string, maxLength: 256}
    lat: {name: lat, in: query, schema: {$ref: '#/components/schemas/Latitude'}}
    lng: {name: lng, in: query, schema: {$ref: '#/components/schemas/Longitude'}}
    radius_m: {name: radius_m, in: query, description: Needs a position., schema: {type: integer, minimum: 1, maximum: 500000, default: 10000}}
    searchLimit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}

  headers:
    Index:
      description: The log index that the answer reflects. Pass it as `min_index` to read your own write on any node.
      required: true
      schema: {type: integer, format: int64, minimum: 0}
    Staleness:
      description: On a read, the most by which the answer may be out of date. A strong read has 0.
      schema: {type: integer, format: int64, minimum: 0}
    ETag:
      description: The `version`, quoted.
      required: true
      schema: {type: string, pattern: '^"[0-9]+"$'}

  requestBodies:
    Restaurant: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Restaurant'}}}}
    Booking: {required: true, content: {application/json: {schema: {$ref: '#/components/schemas/Booking'}}}}

  responses:
    Problem:
      description: A refusal or a failure. After a 500 or 503 a write's outcome is unknown, so retry with the same key.
      headers:
        Maitred-Index: {$ref: '#/components/headers/Index'}
        Maitred-Staleness-Ms: {$ref: '#/components/headers/Staleness'}
        Retry-After: {description: 'With 503, the seconds to wait.', schema: {type: integer}}
        WWW-Authenticate: {description: With 401., schema: {type: string}}
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    Nothing:
      description: Done.
      headers: &written
        Maitred-Index: {$ref: '#/components/headers/Index'}
        Maitred-Forwarded: &forwarded {description: Set if this node passed a write on to the leader., schema: {type: boolean}}
    Restaurant:
      description: The restaurant.
      headers: &versioned
        Maitred-Index: {$ref: '#/components/headers/Index'}
        Maitred-Staleness-Ms: {$ref: '#/components/headers/Staleness'}
        Maitred-Forwarded: *forwarded
        ETag: {$ref: '#/components/headers/ETag'}
      content: {application/json: {schema: {$ref: '#/components/schemas/Restaurant'}}}
    Restaurants:
      description: A page of restaurants.
      headers: &read
        Maitred-Index: {$ref: '#/components/headers/Index'}
        Maitred-Staleness-Ms: {$ref: '#/components/headers/Staleness'}
      content: {application/json: {schema: {$ref: '#/components/schemas/Restaurants'}}}
    Availability:
      description: The open times, in order.
      headers: *read
      content: {application/json: {schema: {$ref: '#/components/schemas/Availability'}}}
    Plan:
      description: The counters.
      headers: *read
      content: {application/json: {schema: {$ref: '#/components/schemas/Plan'}}}
    RestaurantResults:
      description: The restaurants found.
      headers: *read
      content: {application/json: {schema: {$ref: '#/components/schemas/RestaurantResults'}}}
    Reservation:
      description: The reservation as it stands now.
      headers: *versioned
      content: {application/json: {schema: {$ref: '#/components/schemas/Reservation'}}}
    Reservations:
      description: A page of reservations.
      headers: *read
      content: {application/json: {schema: {$ref: '#/components/schemas/Reservations'}}}
    Cluster:
      description: The members.
      headers: *written
      content: {application/json: {schema: {$ref: '#/components/schemas/Cluster'}}}
    Verification:
      description: The findings. Check `ok`.
      headers: *written
      content: {application/json: {schema: {$ref: '#/components/schemas/Verification'}}}
    File:
      description: The file.
      headers: *written
      content: {application/octet-stream: {}}
    Health:
      description: All is well.
      content:
        application/json:
          schema: {type: object, additionalProperties: false, required: [ok], properties: {ok: {type: boolean}}}

  schemas:
    ID: {type: string, pattern: '^[A-Za-z0-9_-]{1,64}$', maxLength: 64}
    Key: {type: string, minLength: 1, maxLength: 255}
    Next: {type: string, description: The next page's `cursor`. The last page has none.}
    Version: {type: integer, format: int64, minimum: 0, description: Rises with each change. A request's is ignored; use `If-Match`.}
    Date: {type: string, format: date, description: From 2000 to 2099., example: '2027-01-08'}
    Moment:
      type: string
      description: >-
        RFC 3339 in any offset, or the venue's wall time, from 2000 to 2099. Seconds are optional.
        A write refuses a wall time that a clock change skips or repeats.
      example: 2027-01-08T20:00
    Instant:
      type: string
      format: date-time
      pattern: ':\d\d[+-]\d\d:\d\d$'
      description: In the venue's offset.
      example: '2027-01-08T20:00:00-05:00'
    Name: {type: string, minLength: 1, maxLength: 200}
    Address: {type: string, maxLength: 500}
    Latitude: {type: number, format: double, minimum: -90, maximum: 90}
    Longitude: {type: number, format: double, minimum: -180, maximum: 180}
    TimeZone: {type: string, description: An IANA name., example: America/New_York}
    Party: {type: integer, minimum: 1, maximum: 200}
    Seats: {type: integer, minimum: 1, maximum: 200}

    Problem:
      description: RFC 9457. Switch on `code`; `detail` is for people, and may change.
      type: object
      additionalProperties: false
      required: [title, status, code, detail]
      properties:
        title: {type: string}
        status: {type: integer}
        code: {type: string}
        detail: {type: string, minLength: 1}
        alternatives:
          description: With `sold_out` for a table, the open times within 48 hours, nearest first.
          type: array
          maxItems: 5
          items: {$ref: '#/components/schemas/OpenTime'}
      oneOf:
        - properties: {status: {enum: [400]}, code: {enum: [bad_request]}}
        - properties: {status: {enum: [401]}, code: {enum: [unauthorized]}}
        - properties: {status: {enum: [404]}, code: {enum: [not_found]}}
        - properties: {status: {enum: [405]}, code: {enum: [method_not_allowed]}}
        - properties: {status: {enum: [409]}, code: {enum: [sold_out, exists, has_reservations, wrong_status, would_lose_quorum]}}
        - properties: {status: {enum: [412]}, code: {enum: [version_mismatch]}}
        - properties: {status: {enum: [413]}, code: {enum: [too_large]}}
        - properties:
            status: {enum: [422]}
            code:
              enum: [invalid, closed, past, short_notice, online_paused, too_early, beyond_horizon, party_too_large,
                skipped_time, repeated_time, idempotency_key_reused]
        - properties: {status: {enum: [500]}, code: {enum: [internal]}}
        - properties: {status: {enum: [503]}, code: {enum: [unavailable, overloaded, too_stale, disk_full]}}

    Restaurant:
      description: With all its rules, a venue may take 256 KiB as stored.
      type: object
      additionalProperties: false
      required: [name, lat, lng, time_zone, hours, tables]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        name: {$ref: '#/components/schemas/Name'}
        address: {$ref: '#/components/schemas/Address'}
        cuisine: {type: array, maxItems: 30, items: {type: string, minLength: 1, maxLength: 100}}
        lat: {$ref: '#/components/schemas/Latitude'}
        lng: {$ref: '#/components/schemas/Longitude'}
        time_zone: {$ref: '#/components/schemas/TimeZone'}
        hours: {type: string, minLength: 1, maxLength: 1000, description: OpenStreetMap's `opening_hours`., example: Mo-Su 17:00-23:00}
        holidays: {type: array, maxItems: 500, description: The dates to which `PH` rules apply., items: {$ref: '#/components/schemas/Date'}}
        turn_minutes: {type: integer, minimum: 15, maximum: 720, default: 90}
        horizon_days: {type: integer, minimum: 0, maximum: 1100, default: 30, description: The last service day on sale is this many after today.}
        tables: {type: array, minItems: 1, maxItems: 20, items: {$ref: '#/components/schemas/TableSize'}}
        turns:
          description: The turn for parties of `from_party` and more, in ascending order.
          type: array
          maxItems: 20
          items:
            type: object
            additionalProperties: false
            required: [from_party, minutes]
            properties:
              from_party: {$ref: '#/components/schemas/Party'}
              minutes: {type: integer, minimum: 15, maximum: 720}
        joins:
          description: Tables, by size, that can be put together.
          type: array
          maxItems: 20
          items:
            type: object
            additionalProperties: false
            required: [tables, seats]
            properties:
              tables: {type: array, minItems: 2, maxItems: 20, items: {type: integer}}
              seats: {type: integer, maximum: 200, description: More than the largest of them.}
        larger_sizes: {type: integer, minimum: 0, maximum: 20, default: 0, description: How many sizes up a party may go when its own is full.}
        covers_per_slot: {type: integer, minimum: 0, maximum: 10000, default: 0, description: The most guests who start in one quarter hour. 0 is no limit.}
        last_seating_minutes: {type: integer, minimum: 0, maximum: 720, default: 0, description: 'How long before closing the last booking starts. At 0, the whole turn must fit.'}
        min_notice_minutes: {type: integer, minimum: 0, maximum: 43200, default: 0, description: For online bookings.}
        online_paused: {type: boolean, default: false}
        special_days:
          description: Other hours on a date, or on each from `date` through `through`. They may not overlap.
          type: array
          maxItems: 500
          items:
            type: object
            additionalProperties: false
            required: [date, hours]
            properties:
              date: {$ref: '#/components/schemas/Date'}
              through: {$ref: '#/components/schemas/Date'}
              hours: {type: string, minLength: 1, maxLength: 200, description: '`off` closes.'}
        blocks:
          description: Tables that are off sale for a time.
          type: array
          maxItems: 500
          items:
            type: object
            additionalProperties: false
            required: [seats, count, start, end]
            properties:
              seats: {type: integer, description: One of the table sizes.}
              count: {type: integer, minimum: 1, description: Up to that size's `count`.}
              start: {$ref: '#/components/schemas/Moment'}
              end: {$ref: '#/components/schemas/Moment'}
              reason: {type: string, maxLength: 200}
        version: {$ref: '#/components/schemas/Version'}
    TableSize:
      type: object
      additionalProperties: false
      required: [seats, count]
      properties:
        seats: {$ref: '#/components/schemas/Seats'}
        count: {type: integer, minimum: 1, maximum: 1000}
        walk_in: {type: integer, minimum: 0, default: 0, description: 'How many are kept for walk-ins, up to `count`.'}
        names:
          description: One for each table. By default they are `4-1`, `4-2` and so on.
          type: array
          items: {type: string, minLength: 1, maxLength: 32}
    Restaurants:
      type: object
      additionalProperties: false
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Restaurant'}}
        next: {$ref: '#/components/schemas/Next'}
    OpenTime:
      type: object
      additionalProperties: false
      required: [start, left]
      properties:
        start: {$ref: '#/components/schemas/Instant'}
        left: {type: integer, minimum: 1, description: How many more such parties can book.}
    Availability:
      type: object
      additionalProperties: false
      required: [times]
      properties:
        times: {type: array, items: {$ref: '#/components/schemas/OpenTime'}}
    Plan:
      type: object
      additionalProperties: false
      required: [tables]
      properties:
        tables:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [seats, count, slots]
            properties:
              seats: {$ref: '#/components/schemas/Seats'}
              count: {type: integer}
              slots:
                type: array
                items:
                  type: object
                  additionalProperties: false
                  required: [start, taken]
                  properties:
                    start: {$ref: '#/components/schemas/Instant'}
                    taken: {type: integer, minimum: 0}
    RestaurantResults:
      type: object
      additionalProperties: false
      required: [results]
      properties:
        results:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [id, name, times]
            properties:
              id: {$ref: '#/components/schemas/ID'}
              name: {$ref: '#/components/schemas/Name'}
              distance_m: {type: integer, minimum: 0, description: By great circle. Only with a position.}
              times: {type: array, items: {$ref: '#/components/schemas/OpenTime'}}

    Status: {type: string, enum: [reserved, booked, confirmed, arrived, completed, cancelled, no_show]}
    Source: {type: string, enum: [online, phone, walk_in], default: online}
    Guest:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        phone: {type: string, maxLength: 40, description: At least 4 digits., example: '+12025550143'}
        email: {type: string, maxLength: 254, example: ana@example.com}
    Booking:
      description: A table starts on the quarter hour. A walk-in has no `start`, and is seated now.
      type: object
      additionalProperties: false
      required: [guest]
      properties:
        restaurant_id: {$ref: '#/components/schemas/ID'}
        start: {$ref: '#/components/schemas/Moment'}
        party: {$ref: '#/components/schemas/Party'}
        source: {$ref: '#/components/schemas/Source'}
        guest: {$ref: '#/components/schemas/Guest'}
        test: {type: boolean, default: false, description: Marks a load test's booking. It takes inventory like any other.}
    Reservation:
      type: object
      additionalProperties: false
      required: [id, status, source, guest, created_at, version]
      properties:
        id: {$ref: '#/components/schemas/ID'}
        restaurant_id: {$ref: '#/components/schemas/ID'}
        start: {$ref: '#/components/schemas/Instant'}
        end: {$ref: '#/components/schemas/Instant'}
        party: {$ref: '#/components/schemas/Party'}
        source: {$ref: '#/components/schemas/Source'}
        guest: {$ref: '#/components/schemas/Guest'}
        test: {type: boolean}
        status: {$ref: '#/components/schemas/Status'}
        cancel_reason: {type: string, enum: [guest, venue, expired, payment_failed]}
        free_cancel_until: {$ref: '#/components/schemas/Instant'}
        created_at: {$ref: '#/components/schemas/Instant'}
        version: {$ref: '#/components/schemas/Version'}
    Reservations:
      type: object
      additionalProperties: false
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Reservation'}}
        next: {$ref: '#/components/schemas/Next'}

    Cluster:
      type: object
      additionalProperties: false
      required: [id, node, leader, term, command_version, nodes]
      properties:
        id: {type: string, description: Empty until the cluster has formed.}
        node: {type: string, description: The node that answered.}
        leader: {type: string, description: Empty while that node knows of none.}
        term: {type: integer}
        command_version: {type: integer, description: The version in use. It rises once every member knows a newer one.}
        nodes:
          type: array
          maxItems: 32
          items: {$ref: '#/components/schemas/Node'}
    Node:
      type: object
      description: If the node is not reachable, the fields from applied_index on are the last that were heard, or zero.
      additionalProperties: false
      required: [id, address, role, voter, reachable, ready, safe_to_stop, applied_index, lag, staleness_ms, clock_skew_ms, release, command_version, disk]
      properties:
        id: {type: string}
        address: {type: string, description: Its Raft address.}
        role: {type: string, enum: [leader, follower, learner, replica]}
        voter: {type: boolean}
        reachable: {type: boolean}
        ready: {type: boolean}
        trouble: {type: string, description: Why it is not ready.}
        safe_to_stop: {type: boolean, description: A majority of the voters is ready without it.}
        applied_index: {type: integer}
        lag: {type: integer, description: Log entries by which it trails the foremost node.}
        staleness_ms: {type: integer}
        clock_skew_ms: {type: integer, description: How far its clock is ahead of the answering node's.}
        release: {type: string}
        command_version: {type: integer, description: The newest that its release knows.}
        disk:
          type: object
          additionalProperties: false
          required: [state_bytes, log_bytes, free_bytes, full]
          properties:
            state_bytes: {type: integer}
            log_bytes: {type: integer}
            free_bytes: {type: integer}
            full: {type: boolean}
    Verification:
      type: object
      additionalProperties: false
      required: [ok, index, nodes]
      properties:
        ok: {type: boolean, description: "Every member was compared, all hash alike, and every counter equals its recount."}
        index: {type: integer}
        nodes:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [id, hash, reservations, differs]
            properties:
              id: {type: string}
              hash: {type: string}
              reservations: {type: integer}
              faults:
                type: array
                items: {type: string}
              differs: {type: boolean, description: "A majority agrees on another hash, and this member has stopped serving."}
              error: {type: string, description: Why the member could not be compared.}
