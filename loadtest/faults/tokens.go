package faults

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/maitred/maitred/api/client"
	"github.com/maitred/maitred/api/wire"
	"github.com/maitred/maitred/internal/sleep"
)

const tokenPatience = 300 * time.Millisecond

// watchTokens issues, uses and revokes one token after another. Stopping it returns what it saw go wrong.
func (t *trial) watchTokens(ctx context.Context) (stop func() error) {
	ctx, cancel := context.WithCancel(ctx)
	violation := make(chan error, 1)
	rng := rand.New(rand.NewPCG(t.seed, uint64(len(t.finished)<<8)))
	go func() {
		var err error
		for ; err == nil && ctx.Err() == nil; sleep.For(ctx, 4*meanThinkTime) {
			err = t.followToken(ctx, rng)
		}
		violation <- err
	}()
	return func() error {
		cancel()
		return <-violation
	}
}

// followToken issues, uses and revokes one token. After an unknown outcome it gives up,
// since it can no longer tell whether the token should work.
func (t *trial) followToken(ctx context.Context, rng *rand.Rand) error {
	anyNode := func() *member { return t.all()[rng.IntN(len(t.all()))] }
	grant := wire.Grant{Role: wire.RoleAdmin}
	token, err := anyNode().Client.IssueToken(ctx, grant, client.Once(), client.Timeout(tokenPatience))
	if err != nil {
		return nil
	}
	t.report.count(t.report.Operations, "issue a token")
	if err := t.useToken(ctx, anyNode(), token, true); err != nil {
		return err
	}
	err = anyNode().Client.RevokeToken(ctx, token.ID, client.Once(), client.Timeout(tokenPatience))
	if code := verdictOf(err); code != "" {
		return fmt.Errorf("revoking the token %s was refused with %s", token.ID, code)
	} else if err != nil {
		return nil
	}
	t.report.count(t.report.Operations, "revoke a token")
	for _, m := range t.all() {
		if err := t.useToken(ctx, m, token, false); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) useToken(ctx context.Context, at *member, token wire.Token, live bool) error {
	holder, err := client.New([]string{at.URL}, token.Token)
	if err != nil {
		return err
	}
	defer holder.Close()
	_, wrote := holder.CreateRestaurant(ctx, anyRestaurant(), client.Once(), client.Timeout(tokenPatience))
	_, read := holder.Me(ctx, client.Once(), client.Timeout(tokenPatience))
	for what, err := range map[string]error{"write": wrote, "read": read} {
		if live && verdictOf(err) != "" {
			return fmt.Errorf("%s refused a %s with the new token %s: %w", at.ID, what, token.ID, err)
		}
		if !live && err == nil {
			return fmt.Errorf("%s took a %s with the revoked token %s", at.ID, what, token.ID)
		}
	}
	return nil
}

// verdictOf returns the code of a refusal that is final, or "".
func verdictOf(err error) wire.Code {
	if problem, ok := errors.AsType[*wire.Problem](err); ok && problem.Status < 500 {
		return problem.Code
	}
	return ""
}
