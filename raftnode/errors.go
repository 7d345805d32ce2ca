package raftnode

import (
	"errors"
	"fmt"

	"github.com/maitred/maitred/internal/refusal"
)

var (
	// ErrNotLeader means that nothing was written, for want of a leader.
	ErrNotLeader = errors.New("no leader took the request")
	// ErrBusy means that nothing was written, because too much is waiting.
	ErrBusy = errors.New("too many writes are waiting")
	// ErrTooLarge means that nothing was written, because the command is over fsm.MaxCommandBytes.
	ErrTooLarge = errors.New("the command is too large")
	// ErrUnknownOutcome means that the write may or may not take effect.
	ErrUnknownOutcome = errors.New("the outcome of the write is unknown")
	// ErrBehind means that the node did not catch up with its leader in time.
	ErrBehind = errors.New("this node has not caught up with the leader")
	// ErrDiffers means that this replica failed verification.
	ErrDiffers = errors.New("this replica differs from the others and must be replaced")
)

// Refusal is a final no to a request about membership: repeating the request will not help.
// It has one of its two fields.
type Refusal struct {
	// Answer is for a caller of the API, who asked to remove a node.
	Answer *refusal.Refusal `json:"answer,omitempty"`
	// Message says why a node cannot be a member with its present directory, flags or build. The node
	// prints it and exits. It is text because the node that gives it may be of another release.
	Message string `json:"message,omitempty"`
}

func (r *Refusal) Error() string {
	if r.Answer != nil {
		return r.Answer.Error()
	}
	return r.Message
}

// refuse says why a node cannot be a member.
func refuse(format string, args ...any) error {
	return &Refusal{Message: fmt.Sprintf(format, args...)}
}

// expelled refuses a node that can never use its old identity again, and says how it can rejoin.
func expelled(name, cause string) error {
	return refuse("%s. To rejoin: run `maitred cluster remove %s` if it is still listed, "+
		"then start it on an empty directory with --join and a member's Raft address in place of --peers", cause, name)
}
