package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/jackc/pgx/v5"

	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/loadtest/demand"
)

// postgresSettings leave out the background work that a short run would catch
// by chance: checkpoints, the whole pages that follow each one, and vacuuming.
const postgresSettings = `
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
max_connections = 300
shared_buffers = 2GB
wal_buffers = 64MB
maintenance_work_mem = 1GB
checkpoint_timeout = 1d
max_wal_size = 64GB
full_page_writes = off
autovacuum = off
synchronous_commit = on
hot_standby = off
random_page_cost = 1.1
jit = off
plan_cache_mode = force_generic_plan
track_activities = off
track_counts = off
update_process_title = off
pg_trgm.similarity_threshold = 0.5
`

// The schema has no more than this work needs. A reservation's key is its ID
// and its only index, and bookings do not update the open times that searches read.
const (
	postgresTables = `
CREATE EXTENSION pg_trgm;
CREATE EXTENSION pg_prewarm;
-- open has a mask of starts for each day and size of table.
CREATE TABLE restaurant (at point, id text, name text, open int8[]);
CREATE TABLE name (id text, name text);
-- free has a byte for each slot of one restaurant's day and size of table.
CREATE TABLE counters (id int, free bytea) WITH (fillfactor = 90);
CREATE TABLE reservation (key uuid, counters int, slot int2, party int2, granted bool, guest text);`

	postgresIndexes = `
CREATE INDEX ON restaurant USING gist (at);
CREATE INDEX ON name USING gin (name gin_trgm_ops) WITH (fastupdate = off);
ALTER TABLE counters ADD PRIMARY KEY (id);
ALTER TABLE reservation ADD PRIMARY KEY (key);
ANALYZE;`
)

// postgres is a primary with two standbys, either of which must flush a commit.
type postgres struct {
	*lab
	servers
	url   string
	admin *pgx.Conn
	// decided counts the bookings and refusals that it has acknowledged.
	decided int64
}

// asOwner prepares a program of PostgreSQL's, which refuses to run as root.
func asOwner(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = "/"
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGQUIT) } // SIGQUIT stops its child processes too.
	if os.Getuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

const nobody = 65534

func (p *postgres) serve(ctx context.Context, dir string, settings ...string) (s *server, url string, err error) {
	free, err := devcluster.FreeAddresses(1)
	if err != nil {
		return nil, "", err
	}
	_, port, _ := net.SplitHostPort(free[0])
	args := []string{"-D", dir, "-p", port}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	if s, err = p.lab.start(filepath.Base(dir), asOwner(ctx, "postgres", args...)); err == nil {
		p.servers = append(p.servers, s)
	}
	return s, "postgres://peers@" + free[0] + "/postgres?sslmode=disable", err
}

func (p *postgres) servePrimary(ctx context.Context, dir string, settings ...string) error {
	s, url, err := p.serve(ctx, dir, settings...)
	p.url = url
	if err != nil {
		return err
	}
	return s.await(ctx, func() (err error) { p.admin, err = pgx.Connect(ctx, url); return err })
}

func (p *postgres) stopWith(signal syscall.Signal) {
	if p.admin != nil {
		p.admin.Close(context.Background())
	}
	p.servers.stop(signal)
	p.servers, p.admin = nil, nil
}

func (p *postgres) stop() { p.stopWith(syscall.SIGQUIT) }

func (p *postgres) start(ctx context.Context) error {
	loaded, err := p.loaded("postgres", func(dir string) error { return p.load(ctx, dir) })
	if err != nil {
		return err
	}
	p.log("Starting PostgreSQL and two standbys")
	dir := func(name string) string { return filepath.Join(p.scratch, "postgres", name) }
	err = os.Mkdir(dir(""), 0o755)
	for _, name := range []string{"primary", "a", "b"} {
		err = errors.Join(err, duplicate(ctx, loaded, dir(name)))
	}
	syscall.Sync() // Writing the copies out must not slow its commits.
	if err != nil {
		return err
	}
	if err := p.servePrimary(ctx, dir("primary"), "synchronous_standby_names=ANY 1 (a, b)"); err != nil {
		return err
	}
	for _, name := range []string{"a", "b"} {
		if err := os.WriteFile(filepath.Join(dir(name), "standby.signal"), nil, 0o644); err != nil {
			return err
		}
		s, _, err := p.serve(ctx, dir(name), "cluster_name="+name, "primary_conninfo="+p.url)
		if err == nil {
			err = s.await(ctx,
				p.holds(ctx,
					"SELECT count(*) = 1 FROM pg_stat_replication WHERE sync_state = 'quorum' AND application_name = '"+name+"'"))
		}
		if err != nil {
			return err
		}
	}
	_, err = p.admin.Exec(ctx,
		"SELECT pg_prewarm(oid) FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relname <> 'reservation'")
	return err
}

func (p *postgres) holds(ctx context.Context, question string) func() error {
	return func() error {
		var yes bool
		if err := p.admin.QueryRow(ctx, question).Scan(&yes); err != nil || yes {
			return err
		}
		return errors.New("not true: " + question)
	}
}

// settle waits until the standbys have replayed everything, which would otherwise fall in maitred's turn.
func (p *postgres) settle(ctx context.Context) error {
	return p.servers[0].await(ctx, p.holds(ctx,
		"SELECT count(*) = 2 FROM pg_stat_replication WHERE replay_lsn >= pg_current_wal_flush_lsn()"))
}

// audit checks that every acknowledged decision is stored.
func (p *postgres) audit(ctx context.Context) error {
	return p.holds(ctx, fmt.Sprintf("SELECT count(*) = %d FROM reservation", int64(p.size)+p.decided))()
}

func (p *postgres) load(ctx context.Context, dir string) error {
	err := os.Mkdir(dir, 0o700)
	if err == nil && os.Getuid() == 0 {
		err = os.Chown(dir, nobody, nobody)
	}
	if err != nil {
		return err
	}
	if _, err := execute(asOwner(ctx, "initdb", "-D", dir, "-U", "peers", "-A", "trust", "-E",
		"UTF8", "--locale=C", "--no-sync")); err != nil {
		return fmt.Errorf("%w(under root it runs as nobody, who must be able to reach --dir)", err)
	}
	if err := os.WriteFile(filepath.Join(dir, "postgresql.auto.conf"), []byte(postgresSettings), 0o600); err != nil {
		return err
	}
	if err := p.servePrimary(ctx, dir, "wal_level=minimal", "max_wal_senders=0", "fsync=off"); err != nil {
		return err
	}
	// In the transaction that makes a table, COPY writes no log.
	err = pgx.BeginFunc(ctx, p.admin, func(tx pgx.Tx) error { return p.copyIn(ctx, tx) })
	if err == nil {
		_, err = p.admin.Exec(ctx, "VACUUM (FREEZE) restaurant, name, counters")
	}
	p.stopWith(syscall.SIGINT)
	if err != nil {
		return err
	}
	// A standby can follow only from a checkpoint that was made with the usual log.
	defer p.stopWith(syscall.SIGINT)
	return p.servePrimary(ctx, dir, "fsync=off")
}

func (b *book) copyIn(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, postgresTables)
	copyRows := func(table string, columns []string, count int, row func(int) []any) {
		if err == nil {
			_, err = tx.CopyFrom(ctx, pgx.Identifier{table}, columns,
				pgx.CopyFromSlice(count, func(i int) ([]any, error) { return row(i), nil }))
		}
	}
	copyRows("restaurant", []string{"at", "id", "name", "open"}, len(b.venues), func(at int) []any {
		v := &b.venues[at]
		x, y := v.metres(*v.Lat, *v.Lng)
		return []any{fmt.Sprintf("(%f,%f)", x, y), v.ID, v.Name, b.openMasks(at)}
	})
	copyRows("name", []string{"id", "name"}, len(b.venues), func(at int) []any {
		return []any{b.venues[at].ID, b.venues[at].Name}
	})
	copyRows("counters", []string{"id", "free"}, len(b.free), func(row int) []any {
		return []any{row, append(b.free[row][:slots:slots], make([]byte, 8)...)} // A booking reads eight bytes from any slot.
	})
	g := demand.New()
	copyRows("reservation", []string{"key", "counters", "slot", "party", "granted", "guest"},
		len(b.reservations), func(i int) []any {
			t := b.reservations[i]
			return []any{[16]byte(g.Key()), b.rowOf(t), int16(t.slot), int16(t.party), true, guestName}
		})
	if err == nil {
		_, err = tx.Exec(ctx, postgresIndexes)
	}
	return err
}

func (b *book) openMasks(venue int) []int64 {
	masks := make([]int64, len(b.dates)*sizes)
	for i := range masks {
		for slot, left := range b.left(venue, i/sizes, i%sizes) {
			masks[i] |= int64(min(left, 1)) << slot
		}
	}
	return masks
}

// metres flattens the venue's city, so that PostgreSQL needs only its quickest kind of distance.
func (v *venue) metres(lat, lng float64) (x, y float64) {
	const inDegree = 111_195
	return lng * inDegree * math.Cos(v.city.Lat*math.Pi/180), lat * inDegree
}
