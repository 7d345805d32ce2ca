// Package raftnode makes a state machine one replica of a Raft cluster: it
// proposes commands, makes reads linearizable, forwards requests to the leader,
// and looks after membership, verification, backup and rescue.
//
// It holds to these rules:
//
//   - A member is a disk. Raft knows a node as "name/instance", where the
//     instance is drawn when its directory is made. An emptied directory is
//     therefore a stranger, and never counts toward a majority.
//   - The state file is the snapshot. Taking one is a flush and a small label.
//     The file may be ahead of the label, and never behind it.
//   - Every entry carries the leader's time, and only a leader whose clock
//     agrees with a majority's may write one.
//   - IsLeader is true only once the node has applied an entry of its own term,
//     so its state holds every acknowledged write.
//   - Whatever could make this replica differ from the others is sent to
//     Failed, and the node falls silent at once.
//
// transport.go, inbox.go and package raftlog hold what works round
// hashicorp/raft. Its VerifyLeader, LeadershipTransfer, RecoverCluster and
// pipelining are unsafe or can hang, and are not used.
package raftnode
