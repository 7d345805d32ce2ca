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

// OrderOutbox writes a command for the outbox.
func (call *Call) OrderOutbox(request booking.Request, order fsm.OutboxCommand) error {
	_, err := call.Send(request, fsm.Command{Outbox: &order})
	return err
}

// Request identifies a write by its caller and key. Its digest covers the operation, what it
// acts on, and its parsed body, so spacing and order do not count. Digests are stored, so a retry
// across an upgrade needs the same one: TestDigestsNeverChange pins them.
func (call *Call) Request(operation, target string, body any) booking.Request {
	return call.KeyedRequest("key", call.Key, operation, target, body)
}

// KeyedRequest is Request for a key of another kind than the call's, such as a caller's own ID.
func (call *Call) KeyedRequest(kind, key, operation, target string, body any) booking.Request {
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

// Plan fills in a command from this node's state, or refuses. It may be called several times.
type Plan func(*fsm.Command) *refusal.Refusal

// Write plans a command and has it decided, and plans again if the state moved
// on meanwhile. A refusal comes back as the error, beside its result.
func (call *Call) Write(request booking.Request, plan Plan) (fsm.Result, error) {
	if err := call.Node.Serving(); err != nil {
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
		result, err := call.Node.Propose(command)
		if err != nil {
			return result, WriteError(err)
		}
		call.Index = result.Index
		// If this fails after a write that took effect, the venue's next write tries again.
		if result.WaitsOutdated {
			if err := call.replanWaits(command.Basis.VenueID); err != nil && result.Stale {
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

// Send writes a command that needs no plan, and so cannot go stale.
func (call *Call) Send(request booking.Request, fixed fsm.Command) (fsm.Result, error) {
	return call.Write(request, func(command *fsm.Command) *refusal.Refusal {
		fixed.Request, fixed.Credential = command.Request, command.Credential
		*command = fixed
		return nil
	})
}

// PlanOnly plans a dry run's command from a state that is current.
func (call *Call) PlanOnly(plan Plan) (*fsm.Command, error) {
	if _, err := call.Prepare(Freshness{Strong: true}); err != nil {
		return nil, err
	}
	command := new(fsm.Command)
	return command, AsError(plan(command))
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

// Matches checks the caller's If-Match.
func (call *Call) Matches(version uint64) *refusal.Refusal {
	if call.IfMatch != nil && *call.IfMatch != version {
		return refusal.New(refusal.VersionMismatch, "it is at version %d now; read it again", version)
	}
	return nil
}

// RoomOnDisk refuses what makes the state grow while the disk is nearly full.
// It lets through the repeat of a key that already has an outcome.
func (call *Call) RoomOnDisk(request booking.Request) *refusal.Refusal {
	if !call.Node.DiskFull() {
		return nil
	}
	var seen bool
	if err := call.View(func(state *fsm.State) { seen = state.Seen(request.Key) }); err == nil && seen {
		return nil
	}
	return refusal.New(refusal.DiskFull, "the cluster's disk is nearly full, so it takes nothing new; reads and cancellations go on")
}

// NewID returns an ID for a create that names none. It is the same for each repeat of a key.
func NewID(prefix string, request booking.Request) string {
	if request.Key == (booking.Key{}) {
		return prefix + hex.EncodeToString(binary.BigEndian.AppendUint64(nil, Nonce()))
	}
	sum := sha256.Sum256(binary.BigEndian.AppendUint64(request.Key[:], request.Digest))
	return prefix + hex.EncodeToString(sum[:8])
}

// Nonce returns a random number that cannot be guessed.
func Nonce() uint64 {
	var random [8]byte
	rand.Read(random[:])
	return binary.BigEndian.Uint64(random[:])
}
