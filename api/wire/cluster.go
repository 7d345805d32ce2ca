package wire

// CodeWouldLoseQuorum refuses a change of members that would leave too few voters up.
const CodeWouldLoseQuorum Code = "would_lose_quorum"

// Cluster is the cluster as one node sees it.
type Cluster struct {
	ID string `json:"id"`
	// Node is the one that answered.
	Node string `json:"node"`
	// Leader is empty while that node knows of none.
	Leader string `json:"leader"`
	Term   uint64 `json:"term"`
	// CommandVersion is the one in use. It rises once every member knows a newer one.
	CommandVersion uint64 `json:"command_version"`
	Nodes          []Node `json:"nodes"`
	// LastVerification is missing if every node that led one has restarted since.
	LastVerification *LastVerification `json:"last_verification,omitzero"`
}

// LastVerification sums up the newest Verification. Its Result is ok, failed or incomplete.
type LastVerification struct {
	At     string `json:"at"`
	Index  uint64 `json:"index"`
	Result string `json:"result"`
}

// Role is what a member does in the cluster.
type Role string

const (
	RoleLeader   Role = "leader"
	RoleFollower Role = "follower"
	// A RoleLearner will vote once it has caught up. A RoleReplica never votes.
	RoleLearner Role = "learner"
	RoleReplica Role = "replica"
)

// Node is one member. If it is not Reachable, the fields from AppliedIndex on
// are the last that the answering node heard, or zero.
type Node struct {
	ID string `json:"id"`
	// Address is its Raft address.
	Address   string `json:"address"`
	Role      Role   `json:"role"`
	Voter     bool   `json:"voter"`
	Reachable bool   `json:"reachable"`
	Ready     bool   `json:"ready"`
	// Trouble says why it is not ready.
	Trouble string `json:"trouble,omitzero"`
	// SafeToStop means that a majority of the voters is ready without it.
	SafeToStop bool `json:"safe_to_stop"`

	AppliedIndex uint64 `json:"applied_index"`
	// Lag is how many log entries it is behind the node that is furthest ahead.
	Lag         uint64 `json:"lag"`
	StalenessMs int64  `json:"staleness_ms"`
	// ClockSkewMs is how far its clock is ahead of the answering node's.
	ClockSkewMs int64  `json:"clock_skew_ms"`
	Release     string `json:"release"`
	// ZoneRules is the version of its time zone rules, such as 2026f. With ZONEINFO, a digest of those files follows.
	ZoneRules string `json:"zone_rules"`
	// CommandVersion is the newest that its release knows.
	CommandVersion uint64 `json:"command_version"`
	Disk           Disk   `json:"disk"`
}

// Disk describes a node's data directory.
type Disk struct {
	StateBytes uint64 `json:"state_bytes"`
	LogBytes   uint64 `json:"log_bytes"`
	FreeBytes  uint64 `json:"free_bytes"`
	// Full means that the node, as leader, would refuse new bookings.
	Full bool `json:"full"`
}

// Verification is the outcome of comparing the replicas at one index.
type Verification struct {
	// OK means that every member was compared, all have the same hash, and every counter equals a recount of the
	// reservations.
	OK    bool           `json:"ok"`
	Index uint64         `json:"index"`
	Nodes []VerifiedNode `json:"nodes"`
}

// VerifiedNode is one member's part in a Verification.
type VerifiedNode struct {
	ID   string `json:"id"`
	Hash string `json:"hash"`
	// Reservations is how many were recounted, which includes any made since Index.
	Reservations int `json:"reservations"`
	// Faults lists damaged data, and counters that differ from their recount.
	Faults []string `json:"faults,omitempty"`
	// Differs means that a majority agrees on another hash, and that this member has stopped serving.
	Differs bool `json:"differs"`
	// Error says why the member could not be compared.
	Error string `json:"error,omitzero"`
}
