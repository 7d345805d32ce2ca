// Package raftnode makes a state machine one replica of a Raft cluster: it
// proposes commands, makes reads linearizable, forwards requests to the leader,
// and looks after membership, verification, backup and rescue.
//
// It holds to these rules:
//
//   - Membership belongs to a data directory. Raft knows a node as
//     "name/instance", where the instance is a random ID made with the directory.
//     A node whose directory was emptied has a new ID, so it never counts toward
//     a majority in place of the member that it was.
//   - The state file is the snapshot. Taking one is a flush and a small label,
//     which records its index. The file may be ahead of the label, never behind.
//   - Every entry carries the leader's time, and only a leader whose clock
//     agrees with a majority's may write one.
//   - IsLeader is true only once the node has applied an entry of its own term,
//     so its state holds every acknowledged write.
//   - A command is proposed only if every member's build knows it. A release whose
//     rules this build lacks is shut out altogether: see upgrade.go.
//   - Any error that could make this replica differ from the others is sent to
//     Failed, and the node closes its peer port at once.
//
// transport.go, inbox.go and package raftlog work round defects in
// hashicorp/raft. Its VerifyLeader, LeadershipTransfer, RecoverCluster and
// pipelining are unsafe or can hang, and are not used.
package raftnode
