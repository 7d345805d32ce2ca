package reason

import "github.com/maitred/maitred/internal/refusal"

// The cluster, its members and its commands.
var (
	NeedsClusterVersion = declare1("needs_cluster_version", refusal.Unavailable, number("Version"))
	IncompleteCommand   = declare("incomplete_command", refusal.Invalid)
	ErasureOutOfRange   = declare("erasure_out_of_range", refusal.Invalid)
	TermsOutOfRange     = declare("terms_out_of_range", refusal.Invalid)
	WaitOutOfRange      = declare("wait_out_of_range", refusal.Invalid)
	KeyReused           = declare("key_reused", refusal.KeyReused)
	NodeUnavailable     = declare1("node_unavailable", refusal.Unavailable, text("Cause"))
	ProfileInProgress   = declare("profile_in_progress", refusal.Unavailable)
	NoSuchProfile       = declare("no_such_profile", refusal.NotFound)
	NoLeaderReachable   = declare("no_leader_reachable", refusal.Unavailable)
	NodeBehind          = declare("node_behind", refusal.Unavailable)
	NodeLacksZone       = declare("node_lacks_zone", refusal.Unavailable)
	StateUnreadable     = declare("state_unreadable", refusal.Unavailable)
	NoLeaderInTouch     = declare("no_leader_in_touch", refusal.Unavailable)
	IndexNotReached     = declare1("index_not_reached", refusal.Unavailable, text("Index"))
	TooStale            = declare1("too_stale", refusal.TooStale, text("Most"))
	Contended           = declare("contended", refusal.Overloaded)
	TooManyWrites       = declare("too_many_writes", refusal.Overloaded)
	OutcomeUnknown      = declare("outcome_unknown", refusal.Unavailable)
	DiskFull            = declare("disk_full", refusal.DiskFull)
	ArchiveUnreadable   = declare("archive_unreadable", refusal.Unavailable)
	NoSuchNode          = declare1("no_such_node", refusal.NotFound, quoted("Name", 64))
	WouldLoseQuorum     = declare1("would_lose_quorum", refusal.LosesQuorum, text("Node"))
)
