package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"

	"github.com/maitred/maitred/internal/devcluster"
	"github.com/maitred/maitred/loadtest/demand"
)

// etcd is three members, with a key for each restaurant's day and one for each reservation.
type etcd struct {
	*lab
	servers
	leader *clientv3.Client
	// decided counts the bookings and refusals that it has acknowledged.
	decided int64
}

func dayKey(day int) string { return string(binary.BigEndian.AppendUint32([]byte{'d'}, uint32(day))) }

func reservationKey(key demand.Key) string { return "r" + string(key[:]) }

func (b *book) reservationValue(t table, granted bool) string {
	return fmt.Sprint(b.rowOf(t), t.slot, t.party, granted, guestName)
}

func (b *book) etcdPairs() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for day := range len(b.free) / sizes {
			if c := b.free[day*sizes:]; !yield(dayKey(day), slices.Concat(c[0][:], c[1][:], c[2][:])) {
				return
			}
		}
		g, keys := demand.New(), make([]demand.Key, len(b.reservations))
		for i := range keys {
			keys[i] = g.Key()
		}
		// etcd starts faster with sorted keys.
		slices.SortFunc(keys, func(a, b demand.Key) int { return bytes.Compare(a[:], b[:]) })
		for i, t := range b.reservations {
			if !yield(reservationKey(keys[i]), []byte(b.reservationValue(t, true))) {
				return
			}
		}
	}
}

// writeEtcdBackend writes the file in which a member keeps its revisions.
// Through the API, a full book would take longer than all the rest of a run.
func (b *book) writeEtcdBackend(ctx context.Context, path string) error {
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{NoSync: true, InitialMmapSize: 8 << 30})
	if err != nil {
		return err
	}
	defer db.Close()
	next, stop := iter.Pull2(b.etcdPairs())
	defer stop()
	key, value, more := next()
	for revision := int64(2); more && err == nil; {
		err = db.Update(func(tx *bbolt.Tx) error {
			bucket, err := tx.CreateBucketIfNotExists([]byte("key"))
			for end := revision + 10_000; more && revision < end && err == nil; revision++ {
				stored, _ := (&mvccpb.KeyValue{Key: []byte(key), Value: value, CreateRevision: revision,
					ModRevision: revision, Version: 1}).Marshal()
				bucket.FillPercent = 1
				err = bucket.Put(append(binary.BigEndian.AppendUint64(nil, uint64(revision)),
					"_\x00\x00\x00\x00\x00\x00\x00\x00"...), stored)
				key, value, more = next()
			}
			return errors.Join(err, ctx.Err())
		})
	}
	return err
}

func (e *etcd) start(ctx context.Context) error {
	backend, err := e.loaded("etcd.db", func(path string) error { return e.writeEtcdBackend(ctx, path) })
	if err != nil {
		return err
	}
	e.log("Starting three members of etcd")
	free, err := devcluster.FreeAddresses(6)
	if err != nil {
		return err
	}
	public, private := free[:3], free[3:]
	var members []string
	for i, address := range private {
		members = append(members, fmt.Sprintf("m%d=http://%s", i, address))
	}
	for i := range members {
		name := fmt.Sprintf("m%d", i)
		dir := filepath.Join(e.scratch, "etcd", name)
		if err := errors.Join(os.MkdirAll(dir+"/member/snap", 0o700),
			duplicate(ctx, backend, dir+"/member/snap/db")); err != nil {
			return err
		}
		cmd := exec.CommandContext(ctx, "etcd", "--name", name, "--data-dir", dir, "--initial-cluster",
			strings.Join(members, ","),
			"--listen-client-urls", "http://"+public[i], "--advertise-client-urls", "http://"+public[i],
			"--listen-peer-urls", "http://"+private[i], "--initial-advertise-peer-urls", "http://"+private[i],
			"--quota-backend-bytes", fmt.Sprint(16<<30), "--logger", "zap", "--log-level", "error")
		cmd.Env = append(os.Environ(), "GOGC=400", "GOMEMLIMIT=4GiB") // It collects seldom, and three still fit in memory.
		s, err := e.lab.start(name, cmd)
		if err != nil {
			return err
		}
		e.servers = append(e.servers, s)
	}
	syscall.Sync() // Writing the copies out must not slow its commits.
	return e.findLeader(ctx, public)
}

// findLeader waits until every member serves.
func (e *etcd) findLeader(ctx context.Context, addresses []string) error {
	for i, address := range slices.Concat(addresses, addresses) {
		c, err := clientv3.New(clientv3.Config{Endpoints: []string{address}, Logger: zap.NewNop()})
		if err != nil {
			return err
		}
		var status *clientv3.StatusResponse
		err = e.servers[i%len(addresses)].await(ctx, func() (err error) {
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			if _, err = c.Get(ctx, dayKey(0)); err == nil {
				status, err = c.Status(ctx, address)
			}
			return err
		})
		if err == nil && i >= len(addresses) && status.Leader == status.Header.MemberId {
			e.leader = c
			return nil
		}
		c.Close()
		if err != nil {
			return err
		}
	}
	return errors.New("no member of etcd leads")
}

func (e *etcd) stop() {
	if e.leader != nil {
		e.leader.Close()
	}
	e.servers.stop(syscall.SIGKILL)
}

func (e *etcd) booking() *entrant {
	return &entrant{name: "etcd", clients: []int{64, 256, 1024},
		try: func(ctx context.Context, clients int, length time.Duration) (sample, error) {
			m := newMeter()
			var running sync.WaitGroup
			for range clients {
				running.Go(func() {
					for g := demand.New(); time.Since(m.began) < length && ctx.Err() == nil; {
						asked := time.Now()
						granted, err := e.decide(ctx, g.Key(), e.anyTable(g))
						m.record(asked, granted, err)
					}
				})
			}
			running.Wait()
			e.decided += m.granted + m.refused
			return m.sample()
		}}
}

// decide reads a day from the leader's own copy, and stores the outcome if the day has not changed.
func (e *etcd) decide(ctx context.Context, key demand.Key, t table) (granted bool, err error) {
	day, reservation := dayKey(e.rowOf(t)/sizes), reservationKey(key)
	read, err := e.leader.Get(ctx, day, clientv3.WithSerializable())
	if err != nil {
		return false, err
	}
	for found := read.Kvs; len(found) == 1; {
		granted = (*counters)(found[0].Value[e.rowOf(t)%sizes*slots:]).take(int(t.slot), e.venues[t.venue].turn)
		writes := []clientv3.Op{clientv3.OpPut(reservation, e.reservationValue(t, granted))}
		if granted {
			writes = append(writes, clientv3.OpPut(day, string(found[0].Value)))
		}
		unchanged := clientv3.Compare(clientv3.ModRevision(day), "=", found[0].ModRevision)
		outcome, err := e.leader.Txn(ctx).If(unchanged, clientv3.Compare(clientv3.CreateRevision(reservation), "=",
			0)).Then(writes...).Else(clientv3.OpGet(day)).Commit()
		if err != nil || outcome.Succeeded {
			return granted, err
		}
		found = outcome.Responses[0].GetResponseRange().Kvs
	}
	return false, errors.New("etcd lacks a day of the book")
}

// audit checks that every acknowledged decision is stored.
func (e *etcd) audit(ctx context.Context) error {
	stored, err := e.leader.Get(ctx, "r", clientv3.WithPrefix(), clientv3.WithCountOnly())
	if want := int64(e.size) + e.decided; err == nil && stored.Count != want {
		return fmt.Errorf("etcd holds %d decisions, and should hold %d", stored.Count, want)
	}
	return err
}
