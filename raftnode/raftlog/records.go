package raftlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"

	raftboltdb "github.com/hashicorp/raft-boltdb/v2"
)

// The keys that Raft uses in its stable store.
const (
	keyTerm          = "CurrentTerm"
	keyVoteTerm      = "LastVoteTerm"
	keyVoteCandidate = "LastVoteCand"
)

// vote is stored whole. Raft writes the term and then the candidate, and a
// crash between the two would give the new term's vote to the old candidate.
type vote struct {
	Term      uint64 `json:"term"`
	Candidate []byte `json:"candidate"`
}

const keyVote = "vote"

// Save stores record as JSON under key.
func (s *Store) Save(key string, record any) error {
	value, err := json.Marshal(record)
	if err != nil {
		return err
	}
	sealed := append(checksum([]byte(key), value), value...)
	return s.write(func() error { return s.bolt.Set([]byte(key), sealed) })
}

// Load reads what Save stored, and leaves record alone if there is nothing.
func (s *Store) Load(key string, record any) error {
	s.reading.RLock()
	defer s.reading.RUnlock()
	sealed, err := s.bolt.Get([]byte(key))
	if errors.Is(err, raftboltdb.ErrKeyNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	if len(sealed) < crc32.Size || !bytes.Equal(sealed[:crc32.Size], checksum([]byte(key), sealed[crc32.Size:])) {
		return s.fatal(fmt.Errorf("%w: its %s record fails its checksum", ErrDamaged, key))
	}
	return json.Unmarshal(sealed[crc32.Size:], record)
}

func (s *Store) SetUint64(key []byte, value uint64) error {
	if string(key) == keyVoteTerm {
		s.voteTerm = value
		return nil
	}
	return s.Save(string(key), value)
}

func (s *Store) Set(key, value []byte) error {
	if string(key) == keyVoteCandidate {
		return s.Save(keyVote, vote{s.voteTerm, value})
	}
	return s.Save(string(key), value)
}

func (s *Store) GetUint64(key []byte) (value uint64, err error) {
	if string(key) == keyVoteTerm {
		var v vote
		err = s.Load(keyVote, &v)
		return v.Term, err
	}
	err = s.Load(string(key), &value)
	return value, err
}

func (s *Store) Get(key []byte) (value []byte, err error) {
	if string(key) == keyVoteCandidate {
		var v vote
		err = s.Load(keyVote, &v)
		return v.Candidate, err
	}
	err = s.Load(string(key), &value)
	return value, err
}
