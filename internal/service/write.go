package service

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/raftnode"
)

// request identifies a write by its caller and key. Its digest covers the
// operation, what it acts on, and its parsed body, so spacing and order do not count.
func (call *Call) request(operation, target string, body any) booking.Request {
	return call.keyedRequest("key", call.Key, operation, target, body)
}

func (call *Call) keyedRequest(kind, key, operation, target string, body any) booking.Request {
	request := booking.Request{Principal: call.Principal}
	if key == "" {
		return request
	}
	request.Key = booking.NewKey(call.Principal, kind, key)
	// Wire types that were read from JSON can be written as JSON.
	encoded, _ := json.Marshal(body)
	// The key is not stored, so mixing it in keeps a guest's details from being guessed from the digest.
	request.Digest = booking.NewKey(key, operation, target, string(encoded)).Fingerprint()
	return request
}

// write plans a command and has it decided, and plans again if the state moved
// on meanwhile. A refusal comes back as the error, beside its result.
func (s *Service) write(call *Call, request booking.Request, plan func(*fsm.Command) *refusal.Refusal) (fsm.Result, error) {
	if err := s.node.Serving(); err != nil {
		return fsm.Result{}, refusal.New(refusal.Unavailable, "%v", err)
	}
	for time.Now().Before(call.Deadline) {
		command := &fsm.Command{Request: request, Credential: call.credential}
		if refused := plan(command); refused != nil {
			if refused.Passing() {
				return fsm.Result{}, refused
			}
			// Only the log can tell whether this node's state is current, and whether the key has booked.
			command = &fsm.Command{Request: request, Credential: call.credential, Basis: command.Basis, Refusal: refused}
		}
		result, err := s.node.Propose(command)
		if err != nil {
			return result, WriteError(err)
		}
		call.Index = result.Index
		// If this fails after a write that took effect, the venue's next write tries again.
		if result.WaitsOutdated {
			if err := s.replanWaits(command.Basis.VenueID); err != nil && result.Stale {
				return result, err
			}
		}
		if result.Refusal != nil {
			return result, result.Refusal
		}
		if !result.Stale {
			return result, nil
		}
	}
	return fsm.Result{}, refusal.New(refusal.Overloaded, "other writes kept changing the same thing; nothing was written, so retry")
}

// send has a command decided that needs no plan, and so cannot go stale.
func (s *Service) send(call *Call, request booking.Request, fixed fsm.Command) (fsm.Result, error) {
	return s.write(call, request, func(command *fsm.Command) *refusal.Refusal {
		fixed.Request, fixed.Credential = command.Request, command.Credential
		*command = fixed
		return nil
	})
}

// rehearse plans a dry run's command from a state that is current.
func (s *Service) rehearse(call *Call, plan func(*fsm.Command) *refusal.Refusal) (*fsm.Command, error) {
	if _, err := s.Prepare(call, Freshness{Strong: true}); err != nil {
		return nil, err
	}
	command := new(fsm.Command)
	return command, refusalOrNil(plan(command))
}

// WriteError words a failure to propose or forward. It leaves ErrNotLeader as
// it is, since the write can still go to the leader.
func WriteError(err error) error {
	switch {
	case errors.Is(err, raftnode.ErrNotLeader):
		return err
	case errors.Is(err, raftnode.ErrBusy):
		return refusal.New(refusal.Overloaded, "too many writes are waiting; retry with the same key")
	}
	return refusal.New(refusal.Unavailable, "the outcome of this write is unknown; retry with the same key")
}

// matches checks the caller's If-Match.
func (call *Call) matches(version uint64) *refusal.Refusal {
	if call.IfMatch != nil && *call.IfMatch != version {
		return refusal.New(refusal.VersionMismatch, "it is at version %d now; read it again", version)
	}
	return nil
}

// roomOnDisk refuses what makes the state grow while the disk is nearly full.
// A key that has an outcome is still answered.
func (s *Service) roomOnDisk(request booking.Request) *refusal.Refusal {
	if !s.node.DiskFull() {
		return nil
	}
	var seen bool
	if err := s.node.State().View(func(state *fsm.State) { seen = state.Seen(request.Key) }); err == nil && seen {
		return nil
	}
	return refusal.New(refusal.DiskFull, "the cluster's disk is nearly full, so it takes nothing new; reads and cancellations go on")
}

// newID returns an ID for a create that names none. It is the same for each repeat of a key.
func newID(prefix string, request booking.Request) string {
	if request.Key == (booking.Key{}) {
		return prefix + hex.EncodeToString(binary.BigEndian.AppendUint64(nil, nonce()))
	}
	sum := sha256.Sum256(binary.BigEndian.AppendUint64(request.Key[:], request.Digest))
	return prefix + hex.EncodeToString(sum[:8])
}

func nonce() uint64 {
	var random [8]byte
	rand.Read(random[:])
	return binary.BigEndian.Uint64(random[:])
}
