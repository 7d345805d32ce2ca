package raftnode

import (
	"errors"
	"fmt"

	"github.com/maitred/maitred/fsm/store"
	"github.com/maitred/maitred/raftnode/raftlog"
)

// unusable says what to do about a data directory whose files cannot be trusted.
func unusable(name, cause string) error {
	return refuse("%v. If no other member has the data, `maitred restore` a backup into a new directory",
		expelled(name, cause))
}

// explainDamage adds the way out to an error that is about a damaged state file.
func (d *disk) explainDamage(err error) error {
	if !errors.Is(err, store.ErrDamaged) {
		return err
	}
	return unusable(d.identity.Load().Name, fmt.Sprintf("%s: %v", stateFile, err))
}

// explainLogDamage does so for the log file, without which the node's name is not known.
func explainLogDamage(err error) error {
	if !errors.Is(err, raftlog.ErrDamaged) {
		return err
	}
	return unusable("ID", err.Error())
}

func checkNoUnfinishedRestore(dir string) error {
	if !restoreIsUnfinished(dir) {
		return nil
	}
	return refuse("a restore into %s did not finish: run `maitred restore` again. "+
		"To start without the backup's data, empty the directory", dir)
}

// checkNotRolledBack refuses a state that lacks entries which the log has dropped.
func (d *disk) checkNotRolledBack(applied uint64) error {
	need := d.label.Load().Applied
	if applied >= need {
		return nil
	}
	cause := fmt.Sprintf("%s ends at index %d but once held %d, so it was lost or put back from a copy",
		d.path(stateFile), applied, need)
	return unusable(d.identity.Load().Name, cause)
}
