package service

import (
	"slices"

	"github.com/maitred/maitred/fsm/access"
	"github.com/maitred/maitred/internal/refusal"
)

// Operation is a route, as "GET /v1/tokens", or one of the rights below. A page
// asks for the operation of the route that does the same.
type Operation string

// Rights that depend on what a request holds, and so are checked by its use case.
const (
	bookAtVenue   Operation = "booking here"
	actAsStaff    Operation = "source phone or walk_in, tables, override, end or by=venue"
	changeArrived Operation = "changing a booking after arrival"
	markAsTest    Operation = "test"
	createAnyID   Operation = "creating a venue with this ID"
	seeAsStaff    Operation = "seeing this venue's book"
	seeGuest      Operation = "seeing a guest's details"
	manageAnyRole Operation = "issuing a token for any role but host"
	keepGuestData Operation = "another person's data at this venue"
	keepAllData   Operation = "another person's data without venue_id"
)

// roles is a set. Admins are in every one.
type roles uint16

const (
	admins    roles = 0
	public    roles = 1 << access.Public
	operators roles = 1 << access.Operator
	managers  roles = 1 << access.Manager
	hosts     roles = 1 << access.Host
	partners  roles = 1 << access.Partner
	payments  roles = 1 << access.Payments
	guests    roles = 1 << access.Guest
	links     roles = 1 << access.Link

	staff   = managers | hosts
	bookers = staff | partners | guests
	holders = bookers | links
	known   = holders | operators | payments
	anyone  = known | public
)

// target is what an operation acts on.
type target uint8

const (
	ofNothing target = iota
	// Managers and hosts reach only the venues that their token names.
	ofVenue
	// A caller reaches only the reservations that it sees.
	ofReservation
	// A node describes itself without a quorum, and so judges a token by its own copy.
	ofNode
	// The cluster's routes do not pass through the log, so the node catches up before it judges a token.
	ofCluster
)

type permission struct {
	roles roles
	of    target
}

// permissions is the only table of who may do what. What it leaves out is for admins alone.
var permissions = map[Operation]permission{
	"GET /v1/search/restaurants": {anyone, ofNothing},
	"GET /v1/search/hotels":      {anyone, ofNothing},

	"POST /v1/restaurants":                  {managers, ofNothing},
	"GET /v1/restaurants":                   {staff | partners, ofNothing},
	"GET /v1/restaurants/{id}":              {anyone, ofNothing},
	"PUT /v1/restaurants/{id}":              {managers, ofVenue},
	"DELETE /v1/restaurants/{id}":           {managers, ofVenue},
	"GET /v1/restaurants/{id}/availability": {anyone, ofNothing},
	"GET /v1/restaurants/{id}/plan":         {staff, ofVenue},
	"GET /v1/restaurants/{id}/sheet":        {staff, ofVenue},
	"GET /v1/restaurants/{id}/conflicts":    {staff, ofVenue},

	"POST /v1/hotels":                             {managers, ofNothing},
	"GET /v1/hotels":                              {staff | partners, ofNothing},
	"GET /v1/hotels/{id}":                         {anyone, ofNothing},
	"PUT /v1/hotels/{id}":                         {managers, ofVenue},
	"DELETE /v1/hotels/{id}":                      {managers, ofVenue},
	"GET /v1/hotels/{id}/availability":            {anyone, ofNothing},
	"GET /v1/hotels/{id}/conflicts":               {staff, ofVenue},
	"POST /v1/hotels/{id}/rooms":                  {managers, ofVenue},
	"GET /v1/hotels/{id}/rooms":                   {anyone, ofNothing},
	"GET /v1/hotels/{id}/rooms/{room}":            {anyone, ofNothing},
	"PUT /v1/hotels/{id}/rooms/{room}":            {managers, ofVenue},
	"DELETE /v1/hotels/{id}/rooms/{room}":         {managers, ofVenue},
	"GET /v1/hotels/{id}/rooms/{room}/calendar":   {staff, ofVenue},
	"PATCH /v1/hotels/{id}/rooms/{room}/calendar": {managers, ofVenue},

	"POST /v1/hotels/{id}/imports":    {managers, ofVenue},
	"GET /v1/hotels/{id}/report":      {managers, ofVenue},
	"GET /v1/restaurants/{id}/report": {managers, ofVenue},

	"POST /v1/reservations":                    {bookers, ofNothing},
	"POST /v1/reservations/{id}":               {bookers, ofNothing},
	"POST /v1/waitlist":                        {bookers, ofNothing},
	"GET /v1/reservations":                     {holders, ofNothing},
	"GET /v1/reservations/{id}":                {holders, ofReservation},
	"GET /v1/reservations/{id}/history":        {holders, ofReservation},
	"GET /v1/reservations/{id}/link":           {holders, ofReservation},
	"DELETE /v1/reservations/{id}":             {holders, ofReservation},
	"PATCH /v1/reservations/{id}":              {holders, ofReservation},
	"POST /v1/reservations/{id}/book":          {holders, ofReservation},
	"POST /v1/reservations/{id}/confirm":       {holders, ofReservation},
	"POST /v1/reservations/{id}/arrive":        {staff, ofReservation},
	"POST /v1/reservations/{id}/complete":      {staff, ofReservation},
	"POST /v1/reservations/{id}/no-show":       {staff, ofReservation},
	"POST /v1/reservations/{id}/undo-no-show":  {staff, ofReservation},
	"POST /v1/reservations/{id}/undo-arrive":   {staff, ofReservation},
	"POST /v1/reservations/{id}/undo-complete": {staff, ofReservation},
	"POST /v1/reservations/{id}/payment":       {payments, ofReservation},

	"POST /v1/reservations/{id}/checkout":  {holders, ofReservation},
	"POST /v1/reservations/{id}/waive-fee": {staff, ofReservation},
	"POST /v1/twilio/texts":                {anyone, ofNothing},
	"POST /v1/stripe/events":               {anyone, ofNothing},
	"GET /v1/stripe/return":                {anyone, ofNothing},

	"GET /v1/events":        {staff | partners, ofNothing},
	"GET /v1/events/stream": {staff | partners, ofNothing},
	"GET /v1/sinks":         {operators, ofNothing},
	"PUT /v1/sinks/{id}":    {admins, ofNothing},
	"DELETE /v1/sinks/{id}": {operators, ofNothing},

	"GET /v1/outbox":                     {operators, ofNothing},
	"GET /v1/outbox/entries":             {operators, ofNothing},
	"POST /v1/outbox/entries/{id}/retry": {operators, ofNothing},
	"DELETE /v1/outbox/entries/{id}":     {operators, ofNothing},
	"POST /v1/outbox/pause":              {operators, ofNothing},
	"POST /v1/outbox/resume":             {operators, ofNothing},
	"DELETE /v1/outbox/channels/{id}":    {operators, ofNothing},

	"GET /v1/me":             {known, ofNothing},
	"POST /v1/tokens":        {managers, ofNothing},
	"GET /v1/tokens":         {managers, ofNothing},
	"DELETE /v1/tokens/{id}": {managers, ofNothing},
	"POST /v1/sign-ins":      {anyone, ofNothing},
	"POST /v1/session":       {anyone, ofNothing},
	"DELETE /v1/session":     {guests, ofNothing},

	"GET /v1/venues/{id}/guests":           {staff, ofVenue},
	"GET /v1/venues/{id}/guests/{guest}":   {staff, ofVenue},
	"PATCH /v1/venues/{id}/guests/{guest}": {staff, ofVenue},
	"POST /v1/venues/{id}/photos":          {managers, ofVenue},
	"POST /v1/guests/export":               {managers | guests, ofNothing},
	"POST /v1/guests/erase":                {managers | guests, ofNothing},

	"GET /metrics":                    {operators, ofNode},
	"GET /v1/cluster":                 {operators, ofNode},
	"GET /v1/cluster/profiles/{name}": {operators, ofNode},
	"DELETE /v1/cluster/nodes/{id}":   {operators, ofCluster},
	"POST /v1/cluster/verify":         {operators, ofCluster},
	"GET /v1/cluster/backup":          {admins, ofCluster},

	bookAtVenue:   {bookers, ofVenue},
	actAsStaff:    {staff, ofVenue},
	changeArrived: {staff, ofVenue},
	markAsTest:    {staff | partners, ofVenue},
	createAnyID:   {managers, ofVenue},
	seeAsStaff:    {staff, ofVenue},
	seeGuest:      {holders, ofNothing},
	manageAnyRole: {admins, ofNothing},
	keepGuestData: {managers, ofVenue},
	keepAllData:   {admins, ofNothing},
}

// may refuses an operation that the caller's role rules out, or one at a venue that is not the caller's.
func (call *Call) may(operation Operation, venueID string) *refusal.Refusal {
	switch p := permissions[operation]; {
	case call.can(operation, venueID):
		return nil
	case call.Role == access.Public:
		return unauthorized()
	case p.roles&(1<<call.Role) == 0:
		return refusal.New(refusal.Forbidden, "%s is not for the role %s", operation, call.Role)
	}
	return refusal.New(refusal.Forbidden, "%s needs a token that names the venue", operation)
}

func (call *Call) can(operation Operation, venueID string) bool {
	p := permissions[operation]
	return call.Role == access.Admin || p.roles&(1<<call.Role) != 0 && (p.of != ofVenue || call.reaches(venueID))
}

// Can reports whether the role of a caller who has been authorised allows another operation, for a page that would offer it.
func (call *Call) Can(operation Operation, venueID string) bool { return call.can(operation, venueID) }

func (call *Call) reaches(venueID string) bool {
	return !call.Role.AtVenues() || slices.Contains(call.venues, venueID)
}
