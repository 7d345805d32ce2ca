package service

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	mathrand "math/rand/v2"
	"time"

	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/booking"
	"github.com/maitred/maitred/internal/refusal"
	"github.com/maitred/maitred/internal/refusal/reason"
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
	// The key is not stored, so mixing it in keeps a guest's details from being guessed from the digest.
	request.Digest = booking.NewKey(key, operation, target, digestedJSON(body)).Fingerprint()
	return request
}

// Plan fills in a command from this node's state, or refuses. It may be called several times.
type Plan func(*fsm.Command) *refusal.Refusal

// Write plans a command and has it decided, and plans again if the state moved
// on meanwhile. A refusal comes back as the error, beside its result.
func (call *Call) Write(request booking.Request, plan Plan) (fsm.Result, error) {
	if err := call.Node.Serving(); err != nil {
		return fsm.Result{}, reason.NodeUnavailable(err.Error())
	}
	defer call.endTurn()
	giveUp := reason.Contended
	for putOff := 0; time.Now().Before(call.Deadline); {
		command := new(fsm.Command)
		refused := call.plan(command, request, plan)
		if refused != nil && refused.Passing() {
			return fsm.Result{}, refused
		}
		waited, err := call.awaitTurn(command.Basis.VenueID)
		if err != nil {
			return fsm.Result{}, err
		} else if waited {
			continue // The plan has grown old.
		}
		call.chargeBody(command.Basis.VenueID)
		result, err := call.decide(command, refused)
		if err != nil || !result.Stale {
			return result, err
		}
		if result.PutOff {
			giveUp, putOff = reason.VenueBusy, putOff+1
			if !call.backOff(putOff) {
				break
			}
		}
	}
	return fsm.Result{}, giveUp()
}

// plan overwrites a command, as far as it can be planned. It returns why it cannot be carried out, if there is a reason.
func (call *Call) plan(command *fsm.Command, request booking.Request, plan Plan) *refusal.Refusal {
	*command = fsm.Command{Request: request, Credential: call.credential}
	if refused := plan(command); refused != nil || !command.Grows() {
		return refused
	}
	if command.Basis.ReservationVersion >= maxVersions {
		return reason.HistoryTooLong(maxVersions)
	}
	return call.roomOnDisk(request)
}

// maxVersions bounds a reservation's history, which some writes and reads go through whole.
const maxVersions = 500

// decide proposes a command or, if it is refused already, its refusal. Only the log can tell whether
// this node's state is current, and whether the key has booked.
func (call *Call) decide(command *fsm.Command, refused *refusal.Refusal) (fsm.Result, error) {
	if refused != nil {
		command = &fsm.Command{Request: command.Request, Credential: command.Credential, Basis: command.Basis, Refusal: refused}
	}
	result, err := call.propose(command)
	if errors.Is(err, raftnode.ErrTooLarge) && refused == nil {
		return call.decide(command, reason.CommandTooLarge(fsm.MaxCommandBytes>>10))
	} else if err != nil {
		return result, WriteError(err)
	}
	call.Index = result.Index
	call.chargeWrite(command.Basis.VenueID, costOf(result))
	// If this fails after a write that took effect, the venue's next write tries again.
	if result.WaitsOutdated {
		if err := call.AwaitWaits(command.Basis.VenueID); err != nil && result.Stale {
			return result, err
		}
	}
	return result, AsError(result.Refusal)
}

// Patience is until when a write may wait for its venue. It leaves time to be decided, and answered through another node.
func (call *Call) Patience() time.Time { return call.Deadline.Add(-time.Second) }

// backOff waits longer each time that a write is put off, and reports whether it may try again.
func (call *Call) backOff(times int) bool {
	pause := time.Millisecond << min(times, 7)
	time.Sleep(pause/2 + mathrand.N(pause/2))
	return time.Now().Before(call.Patience())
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
	refused := call.plan(command, booking.Request{}, plan)
	if refused == nil && len(command.Encode()) > fsm.MaxCommandBytes {
		refused = reason.CommandTooLarge(fsm.MaxCommandBytes >> 10)
	}
	return command, AsError(refused)
}

// WriteError words a failure to propose or forward. It leaves ErrNotLeader as
// it is, since the write can still go to the leader.
func WriteError(err error) error {
	_, refused := errors.AsType[*refusal.Refusal](err)
	switch {
	case refused, errors.Is(err, raftnode.ErrNotLeader):
		return err
	case errors.Is(err, raftnode.ErrBusy):
		return reason.TooManyWrites()
	}
	return reason.OutcomeUnknown()
}

// Matches checks the caller's If-Match.
func (call *Call) Matches(version uint64) *refusal.Refusal {
	if call.IfMatch != nil && *call.IfMatch != version {
		return reason.VersionMismatch(int(version))
	}
	return nil
}

// roomOnDisk refuses what makes the state grow while the disk is nearly full.
// It lets through the repeat of a key that already has an outcome.
func (call *Call) roomOnDisk(request booking.Request) *refusal.Refusal {
	if !call.Node.DiskFull() {
		return nil
	}
	var seen bool
	if err := call.View(func(state *fsm.State) { seen = state.Seen(request.Key) }); err == nil && seen {
		return nil
	}
	return reason.DiskFull()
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
