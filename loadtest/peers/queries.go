package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"net"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/maitred/maitred/loadtest/demand"
	"github.com/maitred/maitred/loadtest/pump"
)

const (
	// searchSQL gives the open times as bits, and so pays for neither JSON nor HTTP.
	searchSQL = `
SELECT * FROM (
  SELECT id, name, at <-> point($1, $2) AS metres, open[$3] & $4 AS starts
  FROM restaurant WHERE open[$3] & $4 <> 0 ORDER BY 3 LIMIT 50) nearest
WHERE metres <= 10000`

	nameSQL = `SELECT id, name FROM name WHERE name % $1 ORDER BY name <-> $1 LIMIT 10`

	// bookSQL takes a whole turn in one subtraction: $5 has a byte of 1 for each of
	// its $4 slots. As in maitred, a refusal is stored too, so that it is final
	// for its key. A key that is repeated undoes the statement.
	bookSQL = `
WITH taken AS (
  UPDATE counters SET free = overlay(free PLACING int8send(
    ('x' || encode(substr(free, $3 + 1, 8), 'hex'))::bit(64)::int8 - $5) FROM $3 + 1)
  WHERE id = $2 AND position('\x00'::bytea IN substr(free, $3 + 1, $4)) = 0
  RETURNING 1)
INSERT INTO reservation VALUES ($1, $2, $3::int, $6::int, EXISTS (SELECT FROM taken), '` + guestName + `')
RETURNING granted`
)

// arguments are a statement's, in binary. Their memory is used again.
type arguments struct {
	values [][]byte
	bytes  []byte
}

func (a *arguments) add(extended []byte) {
	a.values, a.bytes = append(a.values, extended[len(a.bytes):]), extended
}

func (a *arguments) int4(n int)     { a.add(binary.BigEndian.AppendUint32(a.bytes, uint32(n))) }
func (a *arguments) int8(n uint64)  { a.add(binary.BigEndian.AppendUint64(a.bytes, n)) }
func (a *arguments) raw(raw []byte) { a.add(append(a.bytes, raw...)) }

// querying returns an entrant that runs a prepared statement on PostgreSQL. Each try calls newDraw for a function that
// draws the arguments.
func (p *postgres) querying(sql string, newDraw func() func(demand.Guests, *arguments), clients ...int) *entrant {
	return &entrant{name: "PostgreSQL", clients: clients,
		try: func(ctx context.Context, clients int, length time.Duration) (sample, error) {
			draw := newDraw()
			m, err := pumped(ctx, clients, length, func(m metered) pump.Client {
				return &postgresClient{metered: m, url: p.url, sql: sql, draw: draw}
			})
			if err != nil {
				return sample{}, err
			}
			s, err := m.sample()
			if err != nil || sql != bookSQL {
				return s, err
			}
			p.decided += m.granted + m.refused
			return s, p.settle(ctx)
		}}
}

func (p *postgres) searching() *entrant {
	return p.querying(searchSQL, func() func(demand.Guests, *arguments) {
		return func(g demand.Guests, a *arguments) {
			search, near := p.anySearch(g)
			x, y := near.metres(search.Lat, search.Lng)
			a.int8(math.Float64bits(x))
			a.int8(math.Float64bits(y))
			a.int4(maskNumber(search))
			a.int8(windowMask(search))
		}
	}, 4, 16, 64)
}

func maskNumber(s demand.Search) int { return 1 + s.Day*sizes + sizeFor(s.Party) }
func windowMask(s demand.Search) uint64 {
	return (1<<(2*window+1) - 1) << (s.Quarter - firstQuarter - window)
}

func (p *postgres) search(ctx context.Context, s demand.Search, near *venue) (offers, error) {
	var (
		id     string
		starts int64
		found  = offers{}
	)
	x, y := near.metres(s.Lat, s.Lng)
	rows, _ := p.admin.Query(ctx, searchSQL, x, y, maskNumber(s), int64(windowMask(s))) // The rows carry its error.
	_, err := pgx.ForEachRow(rows, []any{&id, nil, nil, &starts}, func() error {
		for slot := range slots {
			if starts>>slot&1 == 1 {
				found[offer{id, near.instant(s.Day, slot).Unix()}] = true
			}
		}
		return nil
	})
	return found, err
}

func (p *postgres) searchingByName() *entrant {
	return p.querying(nameSQL, func() func(demand.Guests, *arguments) {
		return func(g demand.Guests, a *arguments) { a.raw([]byte(g.Misspell(p.anyVenue(g).Name))) }
	}, 4, 16)
}

func (p *postgres) named(ctx context.Context, text string) ([]string, error) {
	rows, _ := p.admin.Query(ctx, nameSQL, text) // The rows carry its error.
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (name string, err error) { return name, row.Scan(nil, &name) })
}

func (p *postgres) booking(newDraw func() func(demand.Guests) table, clients ...int) *entrant {
	return p.querying(bookSQL, func() func(demand.Guests, *arguments) {
		draw := newDraw()
		return func(g demand.Guests, a *arguments) { p.bookingArguments(a, g.Key(), draw(g)) }
	}, clients...)
}

func (b *book) bookingArguments(a *arguments, key demand.Key, t table) {
	turn := b.venues[t.venue].turn
	a.raw(key[:])
	a.int4(b.rowOf(t))
	a.int4(int(t.slot))
	a.int4(turn)
	a.int8(0x01010101_01010101 << (64 - 8*turn))
	a.int4(int(t.party))
}

// postgresClient speaks the wire protocol itself, which costs less than pgbench does.
type postgresClient struct {
	metered
	url, sql  string
	draw      func(demand.Guests, *arguments)
	arguments arguments
	binary    []int16
}

func (c *postgresClient) Dial() (net.Conn, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	conn, err := pgconn.Connect(ctx, c.url)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Prepare(ctx, "s", c.sql, nil); err != nil {
		conn.Close(ctx)
		return nil, err
	}
	hijacked, err := conn.Hijack()
	if err != nil {
		return nil, err
	}
	c.binary = []int16{pgx.BinaryFormatCode}
	return hijacked.Conn, nil
}

// Ask ignores the errors of Encode, which are for messages of a gigabyte.
func (c *postgresClient) Ask(out []byte, now time.Time) []byte {
	c.asked, c.arguments = now, arguments{c.arguments.values[:0], c.arguments.bytes[:0]}
	c.draw(c.guests, &c.arguments)
	out, _ = (&pgproto3.Bind{PreparedStatement: "s",
		Parameters: c.arguments.values, ParameterFormatCodes: c.binary, ResultFormatCodes: c.binary}).Encode(out)
	out, _ = (&pgproto3.Execute{}).Encode(out)
	out, _ = (&pgproto3.Sync{}).Encode(out)
	return out
}

// Hear reads a row with the single value false as a refusal.
func (c *postgresClient) Hear(arrived []byte) (bool, error) {
	const header, justFalse = 5, "\x00\x01\x00\x00\x00\x01\x00"
	for refused := false; len(arrived) >= header; {
		end := 1 + int(binary.BigEndian.Uint32(arrived[1:]))
		if end > len(arrived) {
			break
		}
		switch body := arrived[header:end]; arrived[0] {
		case 'D':
			refused = string(body) == justFalse
		case 'E':
			return false, fmt.Errorf("PostgreSQL answered %q", body)
		case 'Z':
			c.record(c.asked, !refused, nil)
			return true, nil
		}
		arrived = arrived[end:]
	}
	return false, nil
}
