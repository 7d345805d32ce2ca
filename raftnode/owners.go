package raftnode

import (
	"github.com/maitred/maitred/fsm"
	"github.com/maitred/maitred/fsm/access"
)

// owner says whose share a write counts against under overload. Each group gets an equal share,
// and its members divide that. Only an admin can bring a new group into being: anyone can
// become a guest, and a manager can issue any number of hosts' tokens.
type owner struct{ group, member string }

// No principal has a space, so these names are no principal's.
const (
	// publicGroup has guests, links and anonymous callers. The last count as one member.
	publicGroup = "the public"
	// clusterGroup has what the nodes write by themselves.
	clusterGroup = "the cluster"
)

func (n *Node) ownerOf(command *fsm.Command) owner {
	principal := command.Request.Principal
	switch {
	case command.Credential != nil && command.Credential.Token != 0:
		return tokenOwner(n.state.Token(command.Credential.Token))
	case principal == "" && (command.Outbox != nil || command.Sink != nil || command.Upkeep != nil ||
		command.Rewaits != nil || command.Audit != 0 || command.Upgrade != 0):
		return owner{group: clusterGroup}
	case principal == "" || access.IsGuest(principal) || access.IsLink(principal):
		return owner{publicGroup, principal}
	}
	return owner{group: principal}
}

// tokenOwner puts staff in the group of their first venue, and gives any other principal its own.
func tokenOwner(token *access.Token) owner {
	switch {
	case token == nil:
		return owner{group: publicGroup}
	case len(token.Venues) > 0:
		return owner{"staff of " + token.Venues[0], token.Principal}
	}
	return owner{group: token.Principal}
}
